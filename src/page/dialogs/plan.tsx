import { type ReactNode, useEffect, useRef, useState } from "react";
import type { HostStatus, Proposal } from "../../web/messages.js";
import { whole } from "../format.js";

export interface Shown {
  host: HostStatus;
  remove: boolean;
  proposal: Proposal;
  /** It has been applied, and tells what was done. */
  done: boolean;
}

function summaryOf({ host: { name }, remove, proposal, done }: Shown): string {
  const conflicts = proposal.steps.some(({ action }) => action === "conflict");
  if (!proposal.changes)
    return conflicts ? "Nothing can be changed until the conflict is settled" : "Nothing to change";
  if (!done) return remove ? `Remove termcue from ${name}?` : `Set up ${name}?`;
  if (conflicts) return "Done, except for the conflicts, which were left as they are";
  return remove ? `Removed from ${name}` : `Installed. Restart ${name} to load termcue`;
}

export function PlanView(props: { shown: Shown; onBack(): void; onConfirm(): void }): ReactNode {
  const { shown, onBack, onConfirm } = props;
  const { proposal, done, remove } = shown;
  const [confirmed, setConfirmed] = useState(false);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <>
      <h3 ref={heading} tabIndex={-1}>
        {summaryOf(shown)}
      </h3>
      <div className="plan">
        <ul>
          {proposal.steps.map(({ action, what, path, target, key, entry, reason }) => (
            <li key={`${path} ${key}`}>
              <span className="action" data-action={action}>
                {action}
              </span>
              <div>
                {what} <code>{whole(`${key ? `${key} in ` : ""}${path}${target ? ` → ${target}` : ""}`)}</code>
                {reason && <p>{whole(reason)}</p>}
                {entry && <pre>{whole(JSON.stringify(entry))}</pre>}
              </div>
            </li>
          ))}
        </ul>
        {proposal.notes.map((note) => (
          <p key={note}>{whole(note)}</p>
        ))}
      </div>
      <div className="buttons">
        <button type="button" onClick={onBack}>
          Back
        </button>
        {proposal.changes && !done && (
          <button
            type="button"
            className={remove ? "danger" : "primary"}
            disabled={confirmed}
            onClick={() => {
              setConfirmed(true);
              onConfirm();
            }}
          >
            {remove ? "Remove" : "Install"}
          </button>
        )}
      </div>
    </>
  );
}
