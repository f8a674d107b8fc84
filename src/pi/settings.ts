import { existsSync, mkdirSync, readFileSync, unwatchFile, watchFile } from "node:fs";
import { dirname } from "node:path";
import writeFile from "write-file-atomic";
import { quote, TermcueError } from "../protocol/errors.js";
import { EXEC_DEFAULTS, type ExecSettings } from "../tools/exec/schemas.js";
import { INDICATORS, type Indicator } from "./indicator.js";

export interface Values extends ExecSettings {
  activityIndicator: Indicator;
  processWidgetIndicator: Indicator;
  processHubPresentation: "side-panel" | "fullscreen";
}

export type Key = keyof Values;

interface Definition {
  label: string;
  description: string;
  category: "tools" | "appearance";
  choices: Values[Key][];
}

const DEFAULTS: Values = {
  ...EXEC_DEFAULTS,
  activityIndicator: "inherit",
  processWidgetIndicator: "inherit",
  processHubPresentation: "side-panel",
};

const styles = Object.keys(INDICATORS) as Indicator[];

export const DEFINITIONS: Record<Key, Definition> = {
  defaultOutputTokens: {
    label: "Output limit",
    description: "How many tokens of the newest output a result keeps.",
    category: "tools",
    choices: [1000, 2500, 5000, 10_000, 20_000, 50_000, 100_000],
  },
  defaultExecYieldMs: {
    label: "Longest wait",
    description: "How many milliseconds exec_command waits for a cue.",
    category: "tools",
    choices: [1000, 5000, 10_000, 30_000],
  },
  defaultLoginShell: {
    label: "Login shell",
    description: "Whether commands run in a login shell.",
    category: "tools",
    choices: [true, false],
  },
  activityIndicator: {
    label: "Row indicator",
    description: "The mark on the row of a running command.",
    category: "appearance",
    choices: styles,
  },
  processWidgetIndicator: {
    label: "Widget indicator",
    description: "The mark on running commands above the editor.",
    category: "appearance",
    choices: styles,
  },
  processHubPresentation: {
    label: "Process Hub",
    description: "Where /ps opens. Without a side panel, it fills the screen.",
    category: "appearance",
    choices: ["side-panel", "fullscreen"],
  },
};

export const KEYS = Object.keys(DEFINITIONS) as Key[];

/** Polling also follows a file that an editor replaces, or that does not exist yet. */
const WATCH_MS = 500;

/** The six settings. They come from a file and from the settings companion, and the latest change wins. */
export class Settings {
  values = DEFAULTS;
  private inFile = DEFAULTS;

  constructor(
    readonly file: string,
    private readonly onChange: () => void,
  ) {}

  /** Takes what has changed in the file. Returns its faults; the settings that they concern stay as they were. */
  load(): string[] {
    try {
      const { valid, faults } = sifted({ ...DEFAULTS, ...this.read() });
      const changed = Object.entries(valid).filter(([key, value]) => this.inFile[key as Key] !== value);
      this.inFile = { ...this.inFile, ...valid };
      this.take(Object.fromEntries(changed));
      return faults.map((fault) => `${this.file}: ${fault}`);
    } catch (error) {
      return [TermcueError.from(error).message];
    }
  }

  /** Returns a function that ends the watch. */
  watch(onFault: (fault: string) => void): () => void {
    const reload = (): void => this.load().forEach(onFault);
    watchFile(this.file, { interval: WATCH_MS, persistent: false }, reload);
    reload();
    return () => unwatchFile(this.file, reload);
  }

  /** Applies the valid ones of these values, without storing them. */
  take(values: object): void {
    const next = { ...this.values, ...sifted(values).valid };
    if (KEYS.every((key) => next[key] === this.values[key])) return;
    this.values = next;
    this.onChange();
  }

  save(key: string, value: unknown): void {
    const { valid, faults } = sifted({ [key]: value });
    if (faults[0]) throw new TermcueError("invalidRequest", faults[0]);
    mkdirSync(dirname(this.file), { recursive: true });
    writeFile.sync(this.file, `${JSON.stringify({ ...this.read(), ...valid }, null, 2)}\n`);
    this.take(valid);
  }

  private read(): object {
    try {
      const stored: unknown = existsSync(this.file) ? JSON.parse(readFileSync(this.file, "utf8")) : {};
      if (stored?.constructor !== Object) throw new Error("it does not hold an object");
      return stored as object;
    } catch (error) {
      throw new TermcueError(
        "malformedConfig",
        `Cannot use ${this.file}: ${(error as Error).message}. Mend or remove it.`,
      );
    }
  }
}

function sifted(values: object): { valid: Partial<Values>; faults: string[] } {
  const [valid, faults]: [Record<string, unknown>, string[]] = [{}, []];
  for (const [key, value] of Object.entries(values)) {
    const choices = KEYS.includes(key as Key) ? DEFINITIONS[key as Key].choices : undefined;
    const choice = choices?.find((each) => String(each) === String(value));
    if (choice !== undefined) valid[key] = choice;
    else if (choices) faults.push(`${key} cannot be ${quote(String(value))}. Use one of ${choices.join(", ")}.`);
    else faults.push(`There is no setting ${quote(key)}. Use one of ${KEYS.join(", ")}.`);
  }
  return { valid, faults };
}
