// A plan as plain data for any front end to show, and as text.

import { dirname } from "node:path";
import { printable } from "../protocol/one-line.js";
import type { Entry } from "./formats/format.js";
import { HOSTS } from "./hosts.js";
import { changes, type Verdict } from "./judge.js";
import { launcherPath, pathFolders, realPath, shown } from "./locations.js";
import type { Plan, Step } from "./plan.js";
import { distinct, type Setup } from "./record.js";

export interface PreviewStep extends Verdict {
  what: string;
  path: string;
  /** Where `path` leads, if that is elsewhere. */
  target?: string;
  /** The names of the hosts that it is for; none if it is for all. */
  hosts: string[];
  /** Where in a config file the entry is, and what will be written there. */
  key?: string;
  entry?: Entry;
}

export interface Preview {
  steps: PreviewStep[];
  notes: string[];
}

const nameOf = ({ host }: Setup): string => HOSTS.find(({ id }) => id === host)?.name ?? host;
const listed = (names: string[]): string => new Intl.ListFormat("en-GB").format(names);

export function preview(plan: Plan): Preview {
  return { steps: plan.steps.map(describe), notes: plan.request.remove ? removalNotes(plan) : installNotes(plan) };
}

function describe(step: Step): PreviewStep {
  const { action, reason, code, what, destination, shared, setups, item } = step;
  const target = realPath(destination.path);
  return {
    action,
    what,
    path: destination.path,
    reason,
    code,
    target: target === destination.path ? undefined : target,
    hosts: shared ? [] : [...new Set(setups.map(nameOf))],
    key: destination.kind === "entry" ? `${destination.section}.${destination.name}` : undefined,
    entry: changes(step) ? item?.entry : undefined,
  };
}

function installNotes({ request, steps }: Plan): string[] {
  const setups = distinct(steps.flatMap((step) => step.setups));
  const silent = setups.filter(({ host }) => HOSTS.find(({ id }) => id === host)?.neverAsks).map(nameOf);
  const bin = dirname(launcherPath());
  const notes = [
    "Hosts run MCP servers outside their sandbox and their rules for shell commands, so a command that an agent runs\n" +
      "through termcue has all of your access. No allow rule is written: a host that asks before it uses a tool still will.",
    silent.length > 0 && `By default, ${listed(silent)} will not ask.`,
    request.project &&
      "The project's files name no path of this machine and can be committed. Each person who uses them needs termcue\n" +
        "on PATH or in ~/.local/bin, and their host may first ask them to trust the project.",
    !pathFolders().some((folder) => realPath(folder) === realPath(bin)) &&
      `${shown(bin)} is not on PATH. To run termcue by name, add to your shell's profile: export PATH="$HOME/.local/bin:$PATH"`,
  ];
  return notes.filter((note) => typeof note === "string");
}

function removalNotes({ others }: Plan): string[] {
  const where = (setup: Setup): string =>
    `${nameOf(setup)} (${setup.scope === "project" ? "with --project in " : ""}${shown(setup.folder)})`;
  return others.length > 0 ? [`Still set up: ${listed(others.map(where))}.`] : [];
}

export function previewText({ steps, notes }: Preview): string {
  const groups = new Map<string, string[]>();
  for (const { action, what, path, target, hosts, key, entry, reason } of steps) {
    const heading = listed(hosts) || "For every host";
    const where = `${key ? `${key} in ` : ""}${shown(path)}${target ? ` -> ${shown(target)}` : ""}`;
    const details = [reason, entry && JSON.stringify(entry)].flatMap((line) =>
      line ? `${" ".repeat(12)}${line}` : [],
    );
    groups.set(heading, [
      ...(groups.get(heading) ?? [heading]),
      `  ${action.padEnd(8)}  ${what}: ${where}`,
      ...details,
    ]);
  }
  // A parser's message may quote a key from a file that came with a cloned project.
  return printable([...[...groups.values()].map((lines) => lines.join("\n")), ...notes].join("\n\n"));
}
