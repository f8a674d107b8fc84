// The main job, in four steps. `npm start` runs it. It needs only Node and bash, and leaves nothing behind.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect } from "termcue";

const scratch = mkdtempSync(join(tmpdir(), "termcue-tour-"));
const [stateDir, cwd] = [join(scratch, "state"), join(scratch, "demo")];
mkdirSync(cwd);

function show(action, reply) {
  const { cue, evidence, prompt, exitCode, ports, elapsedMs, output } = reply;
  const facts = [
    prompt && JSON.stringify(prompt),
    exitCode !== undefined && `exit code ${exitCode}`,
    ports && `port ${ports}`,
  ];
  console.log(`  > ${action}`);
  for (const line of output.split("\n").filter(Boolean).slice(-3)) console.log(`      ${line}`);
  const how = { kernel: "from the kernel", shell: "from the shell", screen: "a guess from the screen" }[evidence];
  console.log(`    cue: ${[cue, ...facts, how, `${Math.round(elapsedMs)} ms`].filter(Boolean).join(", ")}`);
  return reply;
}

const terminals = await connect({ stateDir, cwd });
try {
  console.log("1. Answer a program's questions");
  const env = { npm_config_update_notifier: "false", npm_config_yes: "false", npm_config_cache: join(scratch, "npm") };
  let reply = show("npm init", await terminals.run("npm init", { env }));
  const init = await terminals.get(reply.name);
  while (reply.cue === "input") {
    const answer = { "package name": "my-package", description: "Made by an agent" }[reply.prompt.split(":")[0]] ?? "";
    reply = show(answer || "(Enter)", await init.send(answer));
  }
  assert.equal(JSON.parse(readFileSync(join(cwd, "package.json"), "utf8")).name, "my-package");

  console.log("\n2. Talk to a REPL");
  const repl = await terminals.open("repl", [process.execPath], { env: { NODE_REPL_HISTORY: "" } });
  show("node", await repl.wait());
  show("x = 6 * 7", await repl.send("x = 6 * 7"));
  const slow = "await new Promise((done) => setTimeout(done, 500, x + 1))";
  assert.equal(show(slow, await repl.send(slow)).output, "43");

  console.log("\n3. Get a failing command's exit code in a shell that lasts");
  const shell = await terminals.open("shell");
  show("cd / && wanted=missing.txt", await shell.run("cd / && wanted=missing.txt"));
  assert.equal(show('cat "$wanted"', await shell.run('cat "$wanted"')).exitCode, 1);

  console.log("\n4. Start a server and learn its port");
  const script = 'http.createServer((_, response) => response.end("hello")).listen(0, "127.0.0.1")';
  const server = await terminals.open("server", [process.execPath, "-e", script]);
  const { ports } = show(`node -e '${script}'`, await server.wait());
  const url = `http://127.0.0.1:${ports[0]}/`;
  console.log(`  ${url} says: ${await (await fetch(url)).text()}`);
} finally {
  terminals.close();
  const bin = fileURLToPath(new URL("../dist/bin.cjs", import.meta.url));
  execFileSync(process.execPath, [bin, "stop", "--force"], { env: { ...process.env, TERMCUE_HOME: stateDir } });
  rmSync(scratch, { recursive: true, force: true });
}
