import type { ReactNode } from "react";
import type { OriginSummary } from "../../protocol/workspace.js";
import { GRANT_LABELS } from "../../viewer/labels.js";
import { grantActions } from "../actions.js";
import { pathLabel, whole } from "../format.js";
import { usePage } from "../state.js";
import { Status } from "./parts.js";

/** The registered agents and their grants. */
export function Agents(): ReactNode {
  const origins = usePage((state) => state.snapshot.origins);
  if (origins.length === 0) return null;
  return (
    <section className="agents" aria-label="Grants">
      <h2>Grants</h2>
      <ul>
        {origins.map((origin) => (
          <li key={origin.id}>
            <span className="name" title={`${whole(origin.name)}, process ${origin.pid} in ${pathLabel(origin.cwd)}`}>
              {whole(origin.name)}
            </span>
            <span className="aside">
              <Status label={GRANT_LABELS[origin.grant].page} />
              {origin.grant === "granted" && origin.unattended && " at launch"}
              {origin.liveTasks > 0 && ` · ${origin.liveTasks} running`}
            </span>
            <GrantButtons origin={origin} />
          </li>
        ))}
      </ul>
    </section>
  );
}

export function GrantButtons({ origin }: { origin: OriginSummary }): ReactNode {
  return (
    <div className="buttons">
      {grantActions(origin).map(({ label, hint, run }) => (
        // The first button goes when it is used, and the second click of a double one would meet the next.
        <button type="button" key={label} title={hint} onClick={({ detail }) => detail < 2 && run()}>
          {label}
        </button>
      ))}
    </div>
  );
}
