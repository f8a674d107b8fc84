// The page's shortcuts, and how a key event is matched to them.

/** Terminals have no code for Ctrl+Shift and a letter, and browsers let a page have these. Ctrl+] is as in attach. */
export const KEYS = {
  commands: "Ctrl+Shift+K",
  attend: "Ctrl+Shift+A",
  list: "Ctrl+Shift+L",
  handBack: "Ctrl+]",
  tab: "Ctrl+Shift+Enter",
  right: "Ctrl+Shift+D",
  down: "Ctrl+Shift+S",
  close: "Ctrl+Shift+X",
  next: "Ctrl+Shift+.",
  previous: "Ctrl+Shift+,",
  search: "Ctrl+Shift+F",
  scroll: "Shift+PageUp",
  copy: "Ctrl+Shift+C",
  paste: "Ctrl+Shift+V",
};

const MARKS: Record<string, string> = { ">": ".", "<": ",", "]": "]", Period: ".", Comma: ",", BracketRight: "]" };

export function chordOf({ key, code, ctrlKey, altKey, shiftKey, metaKey }: KeyboardEvent): string {
  // In a layout that lacks the character, a key's place names it.
  const name = /^[a-z]$/i.test(key)
    ? key.toUpperCase()
    : (MARKS[key] ?? MARKS[code] ?? /^Key(.)/.exec(code)?.[1] ?? key);
  return [ctrlKey && "Ctrl", altKey && "Alt", metaKey && "Meta", shiftKey && "Shift", name].filter(Boolean).join("+");
}
