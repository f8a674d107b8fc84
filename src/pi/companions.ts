// Other Pi packages that this one works with when they are there. Each is met at a global symbol.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { HubTheme } from "../hub/hub.js";
import { DEFINITIONS, KEYS, type Settings } from "./settings.js";

export const OPEN_ACTION = "processes.open";

interface PanelHost {
  tui?: { terminal: { rows: number }; requestRender(): void };
  requestRender?(): void;
}

export interface Panel {
  addTab(
    tab: { id: string; label: string; create(host: PanelHost, theme: HubTheme): object; onClose(): void },
    options: { activate: boolean; focus: boolean },
  ): void;
  removeTab(id: string): void;
  show(): void;
  registerEmptyAction(action: { id: string; label: string; actionId: string }): unknown;
}

type Undo = () => void;

const has = (value: unknown, ...methods: string[]): boolean =>
  methods.every((method) => typeof (value as Record<string, unknown> | undefined)?.[method] === "function");

/** Calls a companion's method. One that is absent, has another shape or fails gives nothing, and the fallback holds. */
function ask(key: string, method: string, argument: unknown): unknown {
  const companion = Reflect.get(globalThis, Symbol.for(key));
  if (companion?.protocol !== key || companion.version !== 1 || !has(companion, method)) return undefined;
  try {
    return companion[method](argument);
  } catch {
    return undefined;
  }
}

const undoing = (result: unknown): Undo => (typeof result === "function" ? (result as Undo) : () => {});

const register = (key: string, entry: object): Undo => undoing(ask(key, "register", entry));

/** The values in force are given as the defaults, so the companion overrides only what was chosen in it. */
export function offerSettings(settings: Settings): Undo {
  const definitions = KEYS.map((key) => {
    const { choices, ...about } = DEFINITIONS[key];
    const options = choices.map((value) => ({ value, label: String(value), description: "" }));
    const value = settings.values[key];
    return {
      key,
      ...about,
      default: value,
      ...(typeof value === "boolean" ? { type: "boolean" } : { type: "enum", options }),
    };
  });
  const onValues = (values: object): void => settings.take(values ?? {});
  return register("pi-xsettings/registry/v1", { namespace: "termcue", label: "termcue", definitions, onValues });
}

export function offerAction(run: (context: ExtensionContext) => void): Undo {
  return register("pi-libactions/registry/v1", { id: OPEN_ACTION, description: "Open the Process Hub", run });
}

/** `onPanel` gets the side panel when there is one, and nothing when it goes. */
export function offerPanel({ sessionManager }: ExtensionContext, onPanel: (panel?: Panel) => void): Undo {
  const attach = (panel: Panel): Undo => {
    if (!has(panel, "addTab", "removeTab", "show", "registerEmptyAction")) return () => {};
    const withdraw = undoing(panel.registerEmptyAction({ id: OPEN_ACTION, label: "Processes", actionId: OPEN_ACTION }));
    onPanel(panel);
    return () => {
      withdraw();
      onPanel(undefined);
    };
  };
  return register("pi-panels/registry/v1", { id: "termcue.processes", session: sessionManager, attach });
}

/** The sessions of this agent's subagents, at any depth, and the name of each. */
export function descendantsOf(sessionId: string): Map<string, string> {
  const found = ask("pi-subagents/session-hierarchy/v1", "descendants", sessionId);
  const others = Array.isArray(found) ? found.filter((each) => typeof each?.sessionId === "string") : [];
  return new Map(
    others.filter((each) => each.sessionId !== sessionId).map((each) => [each.sessionId, String(each.path)]),
  );
}
