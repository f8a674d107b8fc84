// The checks of `termcue doctor`. They start real programs, in a space of their own.
import { existsSync, lstatSync, readdirSync, readFileSync, statfsSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "../client/client.js";
import { launchOf } from "../client/requests.js";
import { clientPlatform } from "../platform/client.js";
import { TermcueError } from "../protocol/errors.js";
import { LIMITS, MiB } from "../protocol/limits.js";
import type { LaunchRequest } from "../protocol/requests.js";
import type { Reply, Status } from "../protocol/types.js";
import { VERSION } from "../protocol/version.js";
import { StateFolder } from "../store/folders.js";

export interface Problem {
  problem: string;
  remedy: string;
}

export interface Report {
  versions: { termcue: string; node: string; engine?: string; keeper?: string };
  tier?: Status["tier"];
  tierReason?: string;
  shells: Record<string, "marks" | "no marks" | "not installed">;
  stateDir: string;
  stateBytes: number;
  problems: Problem[];
}

const TRIAL_MS = 10_000;
const SERVER = 'require("net").createServer().listen(0, "127.0.0.1")';

export async function examine(client: Client): Promise<Report> {
  const report: Report = {
    versions: { termcue: VERSION, node: process.versions.node },
    shells: {},
    stateDir: client.stateDir,
    stateBytes: 0,
    problems: [],
  };
  try {
    const status = await client.call("status", {});
    Object.assign(report, { tier: status.tier, tierReason: status.tierReason, stateDir: status.stateDir });
    Object.assign(report.versions, { engine: status.version, keeper: status.keeperVersion });
    report.problems.push(...(await tryPrograms(client, status, report.shells)));
  } catch (error) {
    const [problem = "", ...remedy] = TermcueError.from(error).message.split(/(?<=\.) /);
    report.problems.push({ problem, remedy: remedy.join(" ") });
  }
  if (existsSync(report.stateDir)) {
    report.stateBytes = bytesIn(report.stateDir);
    report.problems.push(...folderProblems(new StateFolder(report.stateDir)));
  }
  return report;
}

async function tryPrograms(client: Client, { tier }: Status, shells: Report["shells"]): Promise<Problem[]> {
  const options = { scope: { cwd: "/", space: `doctor ${process.pid}` }, timeoutMs: TRIAL_MS };
  const start = async (launch: Partial<LaunchRequest>): Promise<Reply> =>
    (await client.call("start", { launch: launchOf(launch), oneShot: false }, options)).reply;
  const tryShell = async (name: string): Promise<Report["shells"][string]> => {
    try {
      await start({ name, shell: name });
      const { cue, exitCode } = await client.call("run", { terminal: { name }, command: "false" }, options);
      return cue === "done" && exitCode === 1 ? "marks" : "no marks";
    } catch (error) {
      return TermcueError.from(error).code === "commandNotFound" ? "not installed" : "no marks";
    }
  };

  const problems: Problem[] = [];
  try {
    for (const name of ["bash", "zsh", "fish"]) shells[name] = await tryShell(name);
    const reader = await start({ name: "reader", argv: ["/bin/sh", "-c", "printf '? '; read line"] });
    const server = await start({ name: "server", argv: [process.execPath, "-e", SERVER] });
    const { readerNotSeen, portNotFound } = clientPlatform.remediesFor(tier);
    if (readerNotSeen && reader.evidence !== "kernel") {
      problems.push({
        problem: "The kernel does not let termcue inspect its own programs, so input cues are guesses.",
        remedy: readerNotSeen,
      });
    }
    if (server.cue !== "listening") {
      problems.push({
        problem: "A test server's port was not found, so there will be no listening cue.",
        remedy: portNotFound,
      });
    }
  } finally {
    await client.call("killAll", {}, options);
  }
  for (const [name, state] of Object.entries(shells)) {
    if (state === "no marks" || (name === "bash" && state !== "marks")) {
      const problem =
        state === "no marks" ? `${name} starts without marks, so it gives no done cue.` : "bash was not found.";
      problems.push({ problem, remedy: `Install a current ${name} on the PATH, or open shells with another.` });
    }
  }
  return problems;
}

function folderProblems({ path, serviceLog }: StateFolder): Problem[] {
  const { bavail, bsize } = statfsSync(path);
  const problems: Problem[] = [];
  if (bavail * bsize < 2 * LIMITS.logBytes) {
    problems.push({
      problem: `Only ${Math.floor((bavail * bsize) / MiB)} MiB are free on the state folder's disk.`,
      remedy: "Free some space, or set TERMCUE_HOME to a folder on another disk.",
    });
  }
  if (existsSync(serviceLog) && readFileSync(serviceLog).length > 0) {
    problems.push({
      problem: "The keeper or the engine has logged a fault.",
      remedy: `Read ${serviceLog}, report what it says, and empty it.`,
    });
  }
  return problems;
}

/** Logs come and go while this looks, and a folder that cannot be read has been reported already. */
function bytesIn(path: string): number {
  try {
    const stat = lstatSync(path);
    return stat.isDirectory() ? readdirSync(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0) : stat.size;
  } catch {
    return 0;
  }
}
