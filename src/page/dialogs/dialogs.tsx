import { type ReactNode, useState } from "react";
import { choose } from "../focus.js";
import { pathLabel, whole } from "../format.js";
import { ask } from "../socket.js";
import { page, usePage } from "../state.js";
import { CommandList } from "./command-list.js";
import { Integrations } from "./integrations.js";
import { closeDialog, Modal } from "./modal.js";

export function Dialogs(): ReactNode {
  const dialog = usePage((state) => state.dialog);
  switch (dialog?.kind) {
    case "commands":
      return <CommandList />;
    case "integrations":
      return <Integrations />;
    case "directory":
      return <Prompt title="Open a directory" action="Open a shell" initial={pathLabel(page().cwd)} run={openIn} />;
    case "rename": {
      const rename = (title: string): Promise<unknown> => ask("arrange", { tab: dialog.tab, title });
      return <Prompt title="Rename tab" action="Rename" initial={dialog.title} run={rename} />;
    }
    case "confirm":
      return (
        <Modal title={dialog.title}>
          <p>{dialog.text}</p>
          <Choice
            action={dialog.action}
            danger
            onConfirm={() => {
              closeDialog();
              dialog.run();
            }}
          />
        </Modal>
      );
    default:
      return null;
  }
}

async function openIn(directory: string): Promise<void> {
  const { home, cwd } = page();
  const path = directory.replace(/^~(?=\/|$)/, () => home);
  const { pane } = await ask("openPane", { cwd: path.startsWith("/") ? path : `${cwd}/${path}` });
  closeDialog();
  choose(pane);
}

/** Cancel comes first, and so has the keyboard unless there is a field. */
function Choice({ action, danger, onConfirm }: { action: string; danger?: true; onConfirm?(): void }): ReactNode {
  return (
    <div className="buttons">
      <button type="button" onClick={closeDialog}>
        Cancel
      </button>
      <button type="submit" className={danger ? "danger" : "primary"} onClick={onConfirm}>
        {action}
      </button>
    </div>
  );
}

interface PromptProps {
  title: string;
  action: string;
  initial: string;
  run(text: string): Promise<unknown>;
}

function Prompt({ title, action, initial, run }: PromptProps): ReactNode {
  const [text, setText] = useState(initial);
  const [failure, setFailure] = useState<string>();
  return (
    <Modal title={title}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          run(text).then(closeDialog, (error: Error) => setFailure(error.message));
        }}
      >
        <input
          aria-label={title}
          spellCheck={false}
          value={text}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => setText(target.value)}
        />
        {failure && <p role="alert">{whole(failure)}</p>}
        <Choice action={action} />
      </form>
    </Modal>
  );
}
