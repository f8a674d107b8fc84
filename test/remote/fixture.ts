import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { connect } from "termcue";
import { expect, onTestFinished } from "vitest";
import { FrameDecoder } from "../../src/protocol/frames.js";
import { BIN, execute } from "../support/fixture.js";
import { test as base } from "../support/mcp.js";

export const FAR_TOKEN = "far-side-s3cret";

export function script(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return path;
}

/** Connects until the test ends. */
export async function over(via, options = {}) {
  const terminals = await connect({ via, ...options });
  onTestFinished(() => terminals.close());
  return terminals;
}

/** `machine()` stands for another one: its `via` is a command with a home, a state folder, a umask and variables of its own. */
export const test = base.extend({
  machine: async ({ place }, use) => {
    const made = [];
    await use((name = "far", { bin = BIN, env = "" } = {}) => {
      const home = join(place.root, name);
      const stateDir = join(home, "state");
      script(join(home, "bin/termcue"), `exec '${process.execPath}' '${bin}' "$@"`);
      const variables = `HOME=${home} TERMCUE_HOME=${stateDir} SHELL=/bin/sh FAR_TOKEN=${FAR_TOKEN} ${env}`;
      const path = `PATH='${home}/bin:${dirname(process.execPath)}:/usr/bin:/bin'`;
      const via = script(
        join(place.root, `to-${name}`),
        `echo $$ "$@" >> ${home}/logins; cd ${home}; umask 027; exec env -i ${variables} ${path} "$@"`,
      );
      const logins = () => readFileSync(join(home, "logins"), "utf8").trimEnd().split("\n");
      const bridges = () => logins().flatMap((line) => (line.endsWith(" bridge") ? Number.parseInt(line, 10) : []));
      const cli = (...args) => execute(via, ["termcue", ...args]);
      made.push({ home, stateDir, via, logins, bridges, cli });
      return made.at(-1);
    });
    await Promise.all(made.map(({ cli }) => cli("stop", "--force")));
    const logs = made.map(({ stateDir }) => join(stateDir, "run/service.log")).filter(existsSync);
    expect(logs.map((log) => readFileSync(log, "utf8")).join("")).toBe("");
  },
  far: ({ machine }, use) => use(machine()),
});

const PLUG = `const socket = net.connect(process.argv[1]).on("close", () => process.exit(255));
socket.on("error", ({ code }) => console.error("plug: " + code));
process.stdin.pipe(socket).pipe(process.stdout)`;

/**
 * A network to a machine, on which the bridge is no child of the caller. `sent` and `received` list the caller's frames.
 * The present link can be `cut()`, and can lose what goes `up` or comes `down`. While `broken`, no new one comes about.
 */
export async function wireTo({ via, home }) {
  const path = join(home, "wire");
  const wire = { via: `node -e '${PLUG}' ${path}`, sent: [], received: [], broken: false, links: [] };
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    socket.on("error", () => {});
    if (wire.broken) return socket.destroy();
    const bridge = spawn(via, ["termcue", "bridge"], { stdio: ["pipe", "pipe", "inherit"] });
    const link = { socket, bridge, up: true, down: true, held: [] };
    const [up, down] = [new FrameDecoder(2 ** 30), new FrameDecoder(2 ** 30)];
    let greeted = false;
    wire.links.push(link);
    bridge.stdin.on("error", () => {});
    socket.on("data", (chunk) => {
      up.push(chunk, ({ head }) => head.method === "beat" || wire.sent.push(head));
      if (link.up) bridge.stdin.write(chunk);
      else link.held.push(chunk);
    });
    bridge.stdout.on("data", (chunk) => {
      if (greeted) down.push(chunk, ({ head }) => head.method === "beat" || wire.received.push(head));
      greeted ||= chunk.includes("}\n");
      if (link.down) socket.write(chunk);
    });
    for (const event of ["end", "close"]) socket.on(event, () => link.up && bridge.stdin.end());
    bridge.on("close", () => link.down && socket.end());
  }).listen(path);
  await once(server, "listening");
  onTestFinished(() => {
    server.close();
    for (const { socket, bridge } of wire.links) for (const stream of [socket, bridge.stdin]) stream.destroy();
  });
  wire.lose = (...ways) => Object.assign(wire.links.at(-1), Object.fromEntries(ways.map((way) => [way, false])));
  wire.cut = () => wire.links.at(-1).socket.destroy();
  return wire;
}
