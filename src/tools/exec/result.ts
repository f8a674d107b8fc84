import { randomBytes } from "node:crypto";
import { viaOption } from "../../client/via.js";
import { CHARS_PER_TOKEN } from "../../protocol/limits.js";
import type { ExecReply } from "../../protocol/requests.js";
import type { SeenScreens } from "../text/changes.js";
import { lines, logPlace } from "../text/plain.js";
import { describeReply, EXIT } from "../text/reply.js";
import type { Phrasing } from "../verb.js";
import type { ExecResult } from "./schemas.js";

const STEPS: Record<string, string> = { wait: "poll", kill: "shutting down" };

/** The text is laid out as models know it, with at most a line for the cue and a line for a cut added. */
export function execResult(
  reply: ExecReply,
  wallMs: number,
  seen: SeenScreens,
  via: string | undefined,
  handOver?: string,
  remark?: string,
): { data: ExecResult; text: string } {
  const ask = handOver || `tell them to run \`termcue attach ${reply.name}${viaOption(via)}\``;
  const phrase: Phrasing = (verb) => (verb === "ask" ? ask : (STEPS[verb] ?? "write_stdin"));
  const { screen, facts } = describeReply(reply, phrase, via, seen);
  if (remark) facts.push(remark);
  const truncated = reply.output.length < reply.originalChars;
  const exitCode = reply.exitCode ?? EXIT.failure;
  const saysMore = reply.cue !== "exit" || facts.length > 1 || reply.exitCode === undefined;
  const cueLine = saysMore && `Cue: ${facts.join("; ")}`;
  const cutLine = truncated && `Earlier output was cut; all of it is in ${logPlace(reply.log, via)}`;
  const notice = lines(cueLine, cutLine);
  const data: ExecResult = {
    ...(notice && { notice }),
    output: screen === undefined ? reply.output : lines(reply.output.trimEnd(), screen),
    ...(reply.session === undefined ? { exit_code: exitCode } : { session_id: reply.session }),
    wall_time_seconds: Number((wallMs / 1000).toFixed(4)),
    chunk_id: randomBytes(3).toString("hex"),
    original_token_count: Math.ceil((reply.originalChars + (screen?.length ?? 0)) / CHARS_PER_TOKEN),
    output_truncated: truncated,
    cue: reply.cue,
  };
  const head = lines(
    `Chunk ID: ${data.chunk_id}`,
    `Wall time: ${data.wall_time_seconds.toFixed(4)} seconds`,
    reply.session === undefined
      ? `Process exited with code ${exitCode}`
      : `Process running with session ID ${reply.session}`,
    cueLine,
    `Original token count: ${data.original_token_count}`,
    cutLine,
  );
  return { data, text: `${head}\nOutput:\n${data.output}` };
}
