// What shows where there is no terminal to show.
import { Bot, Plug, Power, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import type { OriginSummary } from "../../protocol/workspace.js";
import { newTab } from "../actions.js";
import { whole } from "../format.js";
import { KEYS } from "../keys.js";
import { start } from "../socket.js";
import { update, usePage } from "../state.js";
import { GrantButtons } from "./agents.js";

export function Welcome(): ReactNode {
  return (
    <div className="placeholder">
      <SquareTerminal />
      <h1>No terminals yet</h1>
      <p>Each terminal that an agent opens shows up here, live.</p>
      <div className="buttons">
        <button type="button" className="primary" onClick={newTab}>
          New shell <kbd>{KEYS.tab}</kbd>
        </button>
        <button type="button" onClick={() => update({ dialog: { kind: "integrations" } })}>
          <Plug /> Set up an agent
        </button>
      </div>
      <p>
        To have an agent ask before it opens any, start it with <code>termcue agent -- claude</code>
      </p>
    </div>
  );
}

export function Stopped(): ReactNode {
  const failure = usePage((state) => state.failure ?? state.startFailure);
  return (
    <main className="placeholder">
      <Power />
      <h1>{failure ? "termcue cannot be reached" : "termcue is stopped"}</h1>
      <p>{failure ? whole(failure) : "This page comes back by itself when any command starts it."}</p>
      <button type="button" className="primary" onClick={start}>
        Start termcue
      </button>
    </main>
  );
}

export function OutsideAgent({ origin }: { origin: OriginSummary }): ReactNode {
  return (
    <div className="placeholder">
      <Bot />
      <h2>This agent has no terminal here</h2>
      <p>It runs as process {origin.pid}. The tasks that it starts show up in this workspace.</p>
      <GrantButtons origin={origin} />
    </div>
  );
}
