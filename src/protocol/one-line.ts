/** Keeps untrusted text, such as a command or a directory, to one harmless line. */
export function oneLine(text: string, max = 200): string {
  const flat = text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ");
  return flat.length > max ? `${flat.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "")}…` : flat;
}

/** The same for a message that may quote such text, and has lines of its own. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, "?");
