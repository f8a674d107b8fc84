import type { Excerpt } from "../../protocol/types.js";
import type { Phrasing } from "../verb.js";
import { count } from "./plain.js";

/** Says what an excerpt leaves out, and names the call that gets it. */
export function gapsFact(name: string, excerpt: Excerpt, phrase: Phrasing): string | undefined {
  const { gaps, digested, troubleOmitted } = excerpt;
  if (!gaps) return undefined;
  const call = phrase("read", name, { lines: `${gaps[0]?.from}:${gaps.at(-1)?.to}` });
  if (digested) return `the rest: ${call}`;
  const trouble =
    troubleOmitted === undefined
      ? ""
      : `, with ${troubleOmitted ? count(troubleOmitted, "line") : "no sign"} of trouble`;
  return `the omitted part${trouble}: ${call}`;
}
