// The installer as a person at a command line meets it: a preview, a question, and the outcome.
import { createInterface } from "node:readline";
import type { ErrorData } from "../protocol/errors.js";
import { printable } from "../protocol/one-line.js";
import { apply } from "./apply.js";
import { changes } from "./judge.js";
import { shown } from "./locations.js";
import { type Plan, plan, type Request } from "./plan.js";
import { type Preview, preview, previewText } from "./preview.js";

export interface Outcome {
  data: Preview & { changed: boolean; error?: ErrorData };
  text: string;
  declined?: true;
}

export async function install(request: Request, consent: "ask" | "given" | "dryRun"): Promise<Outcome> {
  const planned = plan(request);
  if (consent === "dryRun") return outcome(planned, false, "a dry run: nothing was changed");
  const asking = consent === "ask" && planned.steps.some(changes);
  if (asking && !(process.stdin.isTTY && process.stderr.isTTY)) {
    const message = "Nothing was changed, since there is no terminal to ask in. To go ahead, add --yes.";
    return outcome(planned, false, undefined, { error: { code: "confirmationRequired", message } });
  }
  if (asking && !(await confirm(previewText(preview(planned)))))
    return { ...outcome(planned, false, "nothing was changed", { seen: true }), declined: true };

  const done = await apply(planned);
  const changed = done.steps.some(changes);
  const success = request.remove ? "removed" : "installed; restart your agent to load termcue";
  return outcome(done, changed, changed ? success : "nothing was changed", { seen: asking });
}

function outcome(
  result: Plan,
  changed: boolean,
  summary?: string,
  { seen, error = conflictsOf(result, changed) }: { seen?: boolean; error?: ErrorData } = {},
): Outcome {
  const shownPlan = preview(result);
  const last = error ? `termcue: ${error.message} [${error.code}]` : `[${summary}]`;
  const text = [!seen && previewText(shownPlan), printable(last)].filter(Boolean).join("\n\n");
  return { data: { ...shownPlan, changed, error }, text };
}

function conflictsOf({ steps }: Plan, changed: boolean): ErrorData | undefined {
  const conflicts = steps.filter(({ action }) => action === "conflict");
  if (!conflicts[0]?.code) return undefined;
  const message = [
    changed ? "The rest was done, but these were left as they are:" : "Nothing was changed. In the way:",
    ...conflicts.map(({ what, destination, reason }) => `  ${what} in ${shown(destination.path)}: ${reason}`),
    "Then run the command again.",
  ].join("\n");
  return { code: conflicts[0].code, message };
}

function confirm(text: string): Promise<boolean> {
  process.stderr.write(`${text}\n\n`);
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D close the reader without an answer.
  return new Promise<boolean>((resolve) => {
    reader.on("close", () => resolve(false));
    reader.question("Go ahead? [y/N] ", (answer) => resolve(/^y(es)?$/i.test(answer.trim())));
  }).finally(() => reader.close());
}
