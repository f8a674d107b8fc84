// What passes between a caller and `termcue bridge`, besides the engine's own requests and notices.
import { Duplex, type Readable, type Writable } from "node:stream";
import type { Channel } from "./channel.js";
import type { Marks } from "./keeper.js";
import type { Hello } from "./requests.js";

/** What a caller has to know of the other machine. */
export interface Machine {
  stateDir: string;
  platform: NodeJS.Platform;
  /** Its `SHELL`, and which of the usual ones it has. */
  shell?: string;
  shells: string[];
}

/** The requests that the bridge answers itself, each with its parameters and its result. */
export interface BridgeControl {
  /** Connects it to the engine. */
  dial: [{ hello: Hello; passive?: boolean }, Machine];
  look: [object, { machine: Machine; running: boolean }];
  stop: [{ force: boolean; marks: Marks }, number | undefined];
  examine: [object, unknown];
}

/** A link is dead once it has been silent for this many beats, so one that is late does no harm. */
const BEATS = 3;

/** One stream that reads from one and writes to another. It closes when its input does. */
export function joined(input: Readable, output: Writable): Duplex {
  const stream = new Duplex({
    read() {},
    write(chunk, _encoding, done) {
      output.write(chunk);
      done();
    },
  });
  // The other side's last words may still be on their way in.
  output.on("error", () => {});
  input.on("data", (chunk) => stream.push(chunk));
  for (const event of ["end", "error"]) input.on(event, () => setImmediate(() => stream.destroy()));
  return stream;
}

/** Sends beats, and closes the channel once nothing has come for `silenceMs`. Beats are counted, so a pause here is no silence. */
export function keepWatch(channel: Channel, silenceMs: number): void {
  let missed = 0;
  const timer = setInterval(() => {
    if (++missed > BEATS) channel.stream.destroy();
    else channel.notify("beat");
  }, silenceMs / BEATS).unref();
  channel.stream.on("close", () => clearInterval(timer));
  channel.stream.on("data", () => {
    missed = 0;
  });
}
