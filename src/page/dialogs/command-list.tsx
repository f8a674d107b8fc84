import { type KeyboardEvent, type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { allCommands, type Command } from "../commands.js";
import { KEYS } from "../keys.js";
import { closeDialog, Modal } from "./modal.js";

/** Every command with its keys. The list stands still while it is open, so that Enter runs what the person saw. */
export function CommandList(): ReactNode {
  const [commands] = useState(() => allCommands().map((command, index) => ({ ...command, id: `command-${index}` })));
  const [query, setQuery] = useState("");
  const [at, setAt] = useState(0);
  const words = query.toLowerCase().split(" ");
  const found = commands.filter(({ label, detail = "" }) =>
    words.every((word) => `${label} ${detail}`.toLowerCase().includes(word)),
  );

  const run = (command: Command | undefined): void => {
    if (!command?.run) return;
    // The command may move the keyboard, which an open dialog would not allow.
    flushSync(closeDialog);
    command.run();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) setAt((at + step + found.length) % found.length);
    else if (event.key === "Enter") run(found[at]);
    else return;
    event.preventDefault();
  };

  return (
    <Modal title="Commands and shortcuts">
      <input
        role="combobox"
        aria-label="Find a command or a pane"
        aria-expanded
        aria-controls="commands"
        aria-activedescendant={found[at]?.id}
        placeholder="Find a command or a pane"
        value={query}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setQuery(target.value);
          setAt(0);
        }}
      />
      <div className="commands" id="commands" role="listbox" aria-label="Commands">
        {found.map((command, index) => (
          <button
            type="button"
            role="option"
            key={command.id}
            id={command.id}
            tabIndex={-1}
            aria-selected={index === at}
            ref={index === at ? (row) => void row?.scrollIntoView({ block: "nearest" }) : undefined}
            onClick={() => run(command)}
          >
            <span className="name">{command.label}</span>
            {command.detail && <span className="aside">{command.detail}</span>}
            {command.keys && <kbd>{command.keys}</kbd>}
          </button>
        ))}
        {found.length === 0 && <p className="aside">Nothing has that in its name.</p>}
      </div>
      <p className="aside">
        Copy <kbd>{KEYS.copy}</kbd> · Paste <kbd>{KEYS.paste}</kbd> · Open a link <kbd>Ctrl+click</kbd>
      </p>
    </Modal>
  );
}
