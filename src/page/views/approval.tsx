import { ShieldQuestionMark } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import type { ApprovalRequest } from "../../protocol/workspace.js";
import { ANSWERS } from "../../viewer/labels.js";
import { choose } from "../focus.js";
import { whole } from "../format.js";
import { KEYS } from "../keys.js";
import { act } from "../socket.js";
import { page } from "../state.js";

/** A click that was already on its way when the dialog appeared, or the second of a double click, must not say yes. */
const ARMING_MS = 700;

/** It never takes the keyboard, so no key that was meant for a terminal can answer it. */
export function ApprovalDialog({ request, more }: { request: ApprovalRequest; more: number }): ReactNode {
  const [armed, setArmed] = useState(false);
  const dialog = useRef<HTMLElement>(null);
  const title = useId();
  const [no, yes] = ANSWERS[request.kind];

  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);

  const leave = (): void => {
    const { current } = page();
    if (current && dialog.current?.contains(document.activeElement)) choose(current);
  };
  const button = (label: string, allow: boolean): ReactNode => (
    <button
      type="button"
      className={allow ? "primary" : undefined}
      disabled={allow && !armed}
      // A click leaves the keyboard where it was.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => {
        void act("answer", { question: request.id, allow });
        leave();
      }}
    >
      {label}
    </button>
  );

  return (
    <section
      ref={dialog}
      className="question"
      role="alertdialog"
      aria-labelledby={title}
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && leave()}
    >
      <ShieldQuestionMark />
      <div className="text">
        <h2 id={title}>{whole(request.title)}</h2>
        {[...new Set(request.details)].map((line) => (
          <p key={line}>{whole(line)}</p>
        ))}
      </div>
      <div className="buttons">
        <span className="aside">
          {more > 0 && `${more} more after this · `}
          <kbd>{KEYS.attend}</kbd> then <kbd>Tab</kbd>
        </span>
        {button(no, false)}
        {button(yes, true)}
      </div>
    </section>
  );
}
