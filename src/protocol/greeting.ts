import type { Duplex } from "node:stream";
import { type ErrorData, TermcueError } from "./errors.js";
import { VERSION } from "./version.js";

/** The first thing that a keeper or an engine says: one line of text, whose form never changes. */
export interface Greeting {
  protocol: number;
  version: string;
  pid: number;
  /** Set when the server will not serve this caller. */
  refusal?: ErrorData;
}

export function greet(stream: Duplex, protocol: number, refusal?: TermcueError): void {
  const greeting: Greeting = { protocol, version: VERSION, pid: process.pid, refusal: refusal?.toJSON() };
  stream.write(`termcue ${JSON.stringify(greeting)}\n`);
  if (refusal) stream.on("error", () => {}).end(() => stream.destroy());
}

/** Resolves with nothing if the stream closes first. */
export function readGreeting(stream: Duplex): Promise<Greeting | undefined> {
  return new Promise((resolve, reject) => {
    let text = "";
    const onData = (chunk: Buffer): void => {
      text += chunk.toString();
      const json = /^termcue (\{"protocol":\d.*\})\n/m.exec(text)?.[1];
      if (!json) return;
      stream.off("data", onData).pause();
      const greeting = JSON.parse(json) as Greeting;
      if (greeting.refusal) reject(TermcueError.parse(greeting.refusal));
      else resolve(greeting);
    };
    stream.on("data", onData).once("close", () => resolve(undefined));
  });
}
