import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { countLines } from "../screen/transcript.js";
import type { StateFolder } from "../store/folders.js";
import { replaceFile } from "../store/replace-file.js";
import { type Checkpoint, type Note, STATE_VERSION } from "./terminal/state.js";
import { Terminal } from "./terminal/terminal.js";

/** A terminal as a later keeper's engine finds it: enough to list it and show its screen and logs. */
interface TerminalRecord extends Note {
  bootId: string;
  pid: number;
  checkpoint: Checkpoint;
}

/** The terminals' records on disk, one file each. */
export class Records {
  constructor(
    private readonly folder: StateFolder,
    private readonly bootId: string,
  ) {}

  write(terminal: Terminal): void {
    const { progress, display, log, echo, commands, end } = terminal;
    const checkpoint: Checkpoint = {
      progress,
      display: {
        screen: display.screen.state,
        controls: { alternate: display.alternate, jumps: 0 },
        transcript: { start: end.offset, lines: end.line, text: "" },
      },
      log: log.state,
      echo: echo.settledState,
      commands: commands.all,
    };
    const record: TerminalRecord = { ...terminal.note, bootId: this.bootId, pid: terminal.pid, checkpoint };
    const path = this.path(terminal.id);
    replaceFile(path, JSON.stringify(record));
  }

  remove(id: string): void {
    rmSync(this.path(id), { force: true });
  }

  /** The terminals of earlier keepers. A record that cannot be read is left in place. */
  load(isHeld: (id: string) => boolean): Terminal[] {
    const ids = readdirSync(this.folder.records).flatMap((file) => /^(\w+)\.json$/.exec(file)?.[1] ?? []);
    return ids.flatMap((id) => {
      try {
        return isHeld(id) ? [] : this.revive(JSON.parse(readFileSync(this.path(id), "utf8")));
      } catch (error) {
        console.error(`Cannot load the record ${this.path(id)}:`, error);
        return [];
      }
    });
  }

  private revive(record: TerminalRecord): Terminal[] {
    if (record.version > STATE_VERSION) throw new Error(`it has format ${record.version}, from a newer termcue`);
    // This keeper would hold it, had the engine not died just before starting it or just after killing it.
    if (record.bootId === this.bootId) {
      this.remove(record.about.id);
      return [];
    }
    const { checkpoint } = record;
    const terminal = new Terminal(record, checkpoint, record.pid, this.folder);
    if (!checkpoint.progress.closed) catchUp(terminal);
    terminal.log.close();
    return [terminal];
  }

  private path(id: string): string {
    return join(this.folder.records, `${id}.json`);
  }
}

/** For a terminal whose keeper died: its end was not seen, and its log may be ahead of its record. */
function catchUp(terminal: Terminal): void {
  const { progress, log, display } = terminal;
  terminal.control = undefined;
  progress.exit ??= { exitCode: null, signal: null };
  progress.closed = true;
  const known = display.transcript.end;
  if (!log.restore()) log.adoptFileLength();
  const added = log.read(known.offset, log.size);
  display.adoptLog({ offset: log.size, line: known.line + countLines(added) }, added);
  terminal.recorder?.onExit(progress.exit, progress.lastOutputAt, terminal.end);
}
