// The installer: the agents that it knows, then its preview, then what it did.
import { type ReactNode, useEffect, useState } from "react";
import type { PageLabel } from "../../viewer/labels.js";
import type { HostStatus, Proposal } from "../../web/messages.js";
import { pathLabel, whole } from "../format.js";
import { ask } from "../socket.js";
import { usePage } from "../state.js";
import { Status } from "../views/parts.js";
import { Modal } from "./modal.js";
import { PlanView, type Shown } from "./plan.js";

const STATUSES: Record<HostStatus["status"], PageLabel & { offer?: string }> = {
  absent: { text: "Not found", tone: "calm", offer: "Install" },
  available: { text: "Not set up", tone: "waits", offer: "Install" },
  installed: { text: "Installed", tone: "good" },
  outdated: { text: "Needs an update", tone: "needs", offer: "Update" },
  conflict: { text: "Has a conflict", tone: "bad", offer: "Review" },
};

export function Integrations(): ReactNode {
  const workspaces = usePage((state) => state.snapshot.workspaces).filter(({ space }) => space.startsWith("/"));
  const [project, setProject] = useState<string>();
  const [hosts, setHosts] = useState<HostStatus[]>([]);
  const [shown, setShown] = useState<Shown>();
  const [failure, setFailure] = useState<string>();

  useEffect(() => {
    if (shown) return;
    setFailure(undefined);
    ask("hosts", { project }).then(setHosts, (error: Error) => {
      setHosts([]);
      setFailure(error.message);
    });
  }, [project, shown]);

  const show = (asking: Promise<Proposal>, about: Omit<Shown, "proposal">): Promise<void> =>
    asking.then(
      (proposal) => setShown({ ...about, proposal }),
      (error: Error) => setFailure(error.message),
    );
  const offer = (host: HostStatus, label: string, remove: boolean): ReactNode => (
    <button
      type="button"
      aria-label={`${label} ${host.name}`}
      onClick={() => show(ask("preview", { host: host.id, project, remove }), { host, remove, done: false })}
    >
      {label}…
    </button>
  );

  return (
    <Modal title="Agent Integrations" wide>
      {failure && <p role="alert">{whole(failure)}</p>}
      {shown ? (
        <PlanView
          key={`${shown.done}`}
          shown={shown}
          onBack={() => setShown(undefined)}
          onConfirm={() => show(ask("apply", { plan: shown.proposal.plan }), { ...shown, done: true })}
        />
      ) : (
        <>
          <p>Give an agent termcue's MCP server and skills. You see each file before anything is written.</p>
          <label>
            Set up for
            <select value={project ?? ""} onChange={({ target }) => setProject(target.value || undefined)}>
              <option value="">you, in every project</option>
              {workspaces.map(({ id, space }) => (
                <option key={id} value={space}>
                  the project {pathLabel(space)}
                </option>
              ))}
            </select>
          </label>
          <ul className="hosts">
            {hosts.map((host) => {
              const status = STATUSES[host.status];
              return (
                <li key={host.id}>
                  <span className="name">{host.name}</span>
                  <Status label={status} />
                  {status.offer !== "Install" && offer(host, "Remove", true)}
                  {status.offer && offer(host, status.offer, false)}
                </li>
              );
            })}
          </ul>
        </>
      )}
    </Modal>
  );
}
