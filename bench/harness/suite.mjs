import { availableParallelism, cpus, machine, release, totalmem, type } from "node:os";
import { parseArgs } from "node:util";
import { inPlace } from "./place.mjs";

/**
 * Runs the jobs that the command line names, or all, and prints their rows as one Markdown table.
 *
 * A job is `(place, scaled, folder) => rows`, where `scaled(n)` is a count or size cut down by `--scale`, and `folder`
 * is the argument after `digest`. A row has a text for
 * some of the `columns`, the first of which is `what`, and `met` if it has a target. A job throws on a wrong result.
 * Resolves with whether any result was `wrong` and whether any target was `missed`.
 */
export async function runSuite({ command, jobs, columns }) {
  const { names, scale, folder } = readArguments(command, Object.keys(jobs));
  const rows = [];
  let wrong = false;
  for (const name of names) {
    console.error(`Running ${name}...`);
    try {
      rows.push(...(await inPlace((place) => jobs[name](place, scaler(scale), folder))));
    } catch (error) {
      console.error(error);
      rows.push({ what: `${name} failed: ${error.message.split("\n")[0]}`, met: false });
      wrong = true;
    }
  }
  console.log(`\n${markdown(columns, rows)}\n\n${hardware()}`);
  if (scale !== 1) console.log(`Run at ${scale} of the full size.`);
  for (const note of new Set(rows.flatMap(({ note }) => note ?? []))) console.log(note);
  return { wrong, missed: rows.some(({ met }) => met === false) };
}

function scaler(scale) {
  return (full) => Math.ceil(full * scale);
}

function readArguments(command, known) {
  try {
    const options = { scale: { type: "string", default: "1" } };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const scale = Number(values.scale);
    const folder =
      positionals.at(-2) === "digest" && !known.includes(positionals.at(-1)) ? positionals.pop() : undefined;
    const unknown = positionals.find((name) => !known.includes(name));
    if (unknown !== undefined) throw new Error(`There is no job named "${unknown}".`);
    if (!(scale > 0 && scale <= 1)) throw new Error("--scale takes a number above 0 and at most 1.");
    return { names: positionals.length > 0 ? positionals : known, scale, folder };
  } catch (error) {
    console.error(`${error.message}\nUsage: ${command} -- [--scale 0.1] [NAME...]\nNames: ${known.join(", ")}`);
    return process.exit(2);
  }
}

function markdown(columns, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  const heads = [...Object.values(columns), "Met"];
  const verdict = (met) => (met === undefined ? "" : met ? "yes" : "**no**");
  const body = rows.map((row) => line([...Object.keys(columns).map((key) => row[key] ?? ""), verdict(row.met)]));
  return [line(heads), `|${"---|".repeat(heads.length)}`, ...body].join("\n");
}

function hardware() {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const system = `${type()} ${/^[\d.]+/.exec(release())} ${machine()}`;
  return `${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory}; ${system}; Node ${process.versions.node}.`;
}
