import { Menu, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { needsPerson, type Seat, seatOf, seatsOf } from "../../viewer/seats.js";
import { KEYS } from "../commands.js";
import { Dialogs } from "../dialogs/dialogs.js";
import { choose } from "../focus.js";
import { nameOf, whole } from "../labels.js";
import { type Notice, update, usePage } from "../state.js";
import { IconButton } from "./parts.js";
import { Stopped, Welcome } from "./placeholders.js";
import { QuestionSheet } from "./question.js";
import { Sidebar } from "./sidebar.js";
import { TabView } from "./tab.js";

/** Long enough to read an error of two sentences. */
const NOTICE_MS = 10_000;

export function App(): ReactNode {
  const { link, desk, current, notice, narrow, drawer } = usePage();
  const seat = seatOf(desk, current);
  const [question] = desk.questions;
  const needs = link === "live" ? desk.questions.length + seatsOf(desk).filter(needsPerson).length : 0;
  const place = link === "live" ? seat && whole(seat.workspace.name) : link !== "connecting" && "Not connected";

  useEffect(() => {
    document.title = [needs > 0 && `(${needs}) Needs you`, place, "termcue"].filter(Boolean).join(" · ");
    document.querySelector("link[rel=icon]")?.setAttribute("href", iconOf(needs > 0));
  }, [needs, place]);

  return (
    <>
      {link === "stopped" ? (
        <Stopped />
      ) : (
        <div className="workspace" data-link={link}>
          {narrow && <TopBar seat={seat} needs={needs} />}
          {(!narrow || drawer) && <Sidebar />}
          <main inert={drawer}>
            {seat ? <TabView key={seat.tab.id} seat={seat} /> : link === "live" && <Welcome />}
          </main>
        </div>
      )}
      <div className="sheets" aria-live="polite">
        {link === "lost" && (
          <p className="notice" data-tone="bad">
            <span>
              <strong>Reconnecting…</strong> Your terminals keep running. If <code>termcue web</code> has ended, start
              it again and open its new link.
            </span>
          </p>
        )}
        {link === "live" && question && (
          <QuestionSheet key={question.id} question={question} more={desk.questions.length - 1} />
        )}
        {notice && link === "live" && <NoticeView notice={notice} />}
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

function TopBar({ seat, needs }: { seat?: Seat; needs: number }): ReactNode {
  const drawer = usePage((state) => state.drawer);
  return (
    <header className="top-bar">
      <IconButton
        icon={drawer ? X : Menu}
        label="All panes"
        keys={KEYS.list}
        onClick={() => update({ drawer: !drawer })}
      />
      <span className="name">{seat ? `${whole(seat.workspace.name)} / ${nameOf(seat)}` : "termcue"}</span>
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
