import { Menu, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { findPane, listPanes, needsPerson, type PaneInfo } from "../../viewer/panes.js";
import { Dialogs } from "../dialogs/dialogs.js";
import { choose } from "../focus.js";
import { nameOf, whole } from "../format.js";
import { KEYS } from "../keys.js";
import { type Notice, update, usePage } from "../state.js";
import { ApprovalDialog } from "./approval.js";
import { IconButton } from "./parts.js";
import { Stopped, Welcome } from "./placeholders.js";
import { Sidebar } from "./sidebar.js";
import { TabView } from "./tab.js";

/** Long enough to read an error of two sentences. */
const NOTICE_MS = 10_000;

export function App(): ReactNode {
  const { connection, snapshot, current, notice, narrow, drawer } = usePage();
  const pane = findPane(snapshot, current);
  const [request] = snapshot.approvals;
  const needs = connection === "live" ? snapshot.approvals.length + listPanes(snapshot).filter(needsPerson).length : 0;
  const title =
    connection === "live" ? pane && whole(pane.workspace.name) : connection !== "connecting" && "Not connected";

  useEffect(() => {
    document.title = [needs > 0 && `(${needs}) Needs you`, title, "termcue"].filter(Boolean).join(" · ");
    document.querySelector("link[rel=icon]")?.setAttribute("href", iconOf(needs > 0));
  }, [needs, title]);

  return (
    <>
      {connection === "stopped" ? (
        <Stopped />
      ) : (
        <div className="workspace" data-connection={connection}>
          {narrow && <TopBar pane={pane} needs={needs} />}
          {(!narrow || drawer) && <Sidebar />}
          <main inert={drawer}>
            {pane ? <TabView key={pane.tab.id} pane={pane} /> : connection === "live" && <Welcome />}
          </main>
        </div>
      )}
      <div className="overlays" aria-live="polite">
        {connection === "lost" && (
          <p className="notice" data-tone="bad">
            <span>
              <strong>Reconnecting…</strong> Your terminals keep running. If <code>termcue web</code> has ended, start
              it again and open its new link.
            </span>
          </p>
        )}
        {connection === "live" && request && (
          <ApprovalDialog key={request.id} request={request} more={snapshot.approvals.length - 1} />
        )}
        {notice && connection === "live" && <NoticeView notice={notice} />}
      </div>
      <Dialogs />
    </>
  );
}

function iconOf(needed: boolean): string {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
    <rect width="16" height="16" rx="4" fill="${needed ? "#e8930c" : "#3563d8"}"/>
    <path d="M4 5l3 3-3 3M9 11h3" fill="none" stroke="#fff" stroke-width="1.7" stroke-linecap="round"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function TopBar({ pane, needs }: { pane?: PaneInfo; needs: number }): ReactNode {
  const drawer = usePage((state) => state.drawer);
  return (
    <header className="top-bar">
      <IconButton
        icon={drawer ? X : Menu}
        label="All panes"
        keys={KEYS.list}
        onClick={() => update({ drawer: !drawer })}
      />
      <span className="name">{pane ? `${whole(pane.workspace.name)} / ${nameOf(pane)}` : "termcue"}</span>
      {needs > 0 && <span className="count">{needs} for you</span>}
    </header>
  );
}

function NoticeView({ notice }: { notice: Notice }): ReactNode {
  const { text, pane } = notice;
  useEffect(() => {
    if (notice.pane) return;
    const timer = setTimeout(() => update({ notice: undefined }), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <p className="notice" data-tone={pane ? "needs" : "bad"}>
      <span>{whole(text)}</span>
      {pane && (
        <button type="button" onClick={() => choose(pane)}>
          Show <kbd>{KEYS.attend}</kbd>
        </button>
      )}
      <IconButton icon={X} label="Dismiss" onClick={() => update({ notice: undefined })} />
    </p>
  );
}
