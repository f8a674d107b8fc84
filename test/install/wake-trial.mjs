// A real Claude Code or OpenCode, set up by `termcue install`, ends its turn and is woken by a failing job. These hosts
// are too large to install for every test run, so this is run by hand after `npm run build`:
//
//   node test/install/wake-trial.mjs claude|opencode PROGRAM [--project] [--headless] [--long SECONDS] [--idle SECONDS]
//
// With --headless the host has no person's session, and the reply must say that it cannot be woken. With --long, the
// agent first makes one call that lasts that long, which for Claude Code must be under two minutes. With --idle, the job
// fails that long after the turn has ended.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { connect } from "termcue";

const options = {
  project: { type: "boolean" },
  headless: { type: "boolean" },
  long: { type: "string" },
  idle: { type: "string" },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [hostName, program] = [positionals[0], resolve(positionals[1])];
const BIN = fileURLToPath(new URL("../../dist/bin.cjs", import.meta.url));
const KEY = "made-up-key";

const root = realpathSync(mkdtempSync(join(tmpdir(), "termcue-")));
const [home, dir] = [join(root, "home"), join(root, "work")];
mkdirSync(dir);
execFileSync("mkfifo", [join(dir, "gate")]);
const write = (path, value) => {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), JSON.stringify(value));
};

/** What the model does, one step a request. A step without a tool ends the turn. */
const script = [
  ...(values.long ? [["run", { cwd: dir, command: `sleep ${values.long}; echo slept`, timeout: "20m" }]] : []),
  ["run", { cwd: dir, name: "job", command: "cat gate; exit 3", notify: true }],
  [],
  ["wait", { name: "job" }],
  [],
];
const requests = [];
const model = new EventEmitter();
const server = createServer(async (request, response) => {
  if (!/\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end();
  const body = await json(request);
  // A host also asks the model for such things as a title, without tools.
  const toolNamed = (verb) => body.tools?.find(({ name }) => name.endsWith(`_${verb}`) && name.includes("termcue"));
  const [verb, input] = (toolNamed("run") && script[requests.push(body) - 1]) || [];
  const [block, delta] = verb
    ? [
        { type: "tool_use", id: `toolu_${randomUUID()}`, name: toolNamed(verb).name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: toolNamed("run") ? `Turn over after ${requests.length}.` : "Trial" },
      ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model: body.model,
    content: [],
    usage,
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: verb ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ])
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  response.end();
  model.emit("request");
});
await once(server.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${server.address().port}`;

const HOSTS = {
  claude() {
    write(".claude.json", {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY] },
      projects: { [dir]: { hasTrustDialogAccepted: true } },
    });
    write(".claude/settings.json", {
      enableAllProjectMcpServers: true,
      permissions: { allow: ["mcp__termcue"] },
    });
    const env = {
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_TELEMETRY: "1",
      ENABLE_TOOL_SEARCH: "false",
    };
    return { env, args: ["--permission-mode", "default", ...(values.headless ? ["-p", "Go."] : [])], ready: "❯" };
  },
  opencode() {
    const config = {
      model: "anthropic/claude-sonnet-4-5",
      provider: { anthropic: { options: { baseURL: `${url}/v1` }, models: { "claude-sonnet-4-5": {} } } },
    };
    const env = {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      // It installs its plugins' types when it starts.
      npm_config_registry: url,
    };
    return { env, args: values.headless ? ["run", "Go."] : ["--prompt", "Go."] };
  },
};

const { env, args, ready } = HOSTS[hostName]();
const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, { HOME: home, PATH, LANG: "C.UTF-8", ANTHROPIC_API_KEY: KEY, ...env });
const termcue = (...words) => execFileSync(process.execPath, [BIN, ...words], { cwd: dir, encoding: "utf8" });
/** All that the host has added since the model last spoke. */
const newsIn = ({ messages }) =>
  JSON.stringify(messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1));

termcue("install", hostName, "--yes", ...(values.project ? ["--project"] : []));
const terminals = await connect({ cwd: dir });
const host = await terminals.open("host", [program, ...args]);
try {
  if (ready && !values.headless) {
    await host.expect(ready);
    // The host would begin a turn without a server that is still starting, and gives no sign when it has.
    await host.waitForIdle({ quietMs: 4000 });
    await host.send("Go.");
  }
  const first = values.long ? 1 : 0;
  const timeoutMs = 40_000 + 1000 * Number(values.long ?? 0);
  await host.expect(`Turn over after ${first + 2}.`, { timeoutMs });
  if (values.long) assert.match(newsIn(requests[1]), /slept/);
  console.log(`The reply: ${newsIn(requests[first + 1])}`);
  assert.match(newsIn(requests[first + 1]), values.headless ? /cannot be woken/ : /will wake you/);
  if (!values.headless) {
    await delay(1000 * Number(values.idle ?? 0));
    writeFileSync(join(dir, "gate"), "the program's own words\n");
    while (requests.length < script.length) await once(model, "request", { signal: AbortSignal.timeout(30_000) });
    const [wake, output] = requests.slice(first + 2).map(newsIn);
    console.log(`The wake: ${wake}`);
    assert.match(wake, /job.*exit 3/);
    assert.doesNotMatch(wake, /own words/);
    assert.match(output, /own words/);
    await host.expect(`Turn over after ${script.length}.`);
  }
  console.log("Passed.");
} catch (error) {
  process.exitCode = 1;
  console.log(error.message.split("\n")[0]);
} finally {
  console.log(termcue("screen", "host").replace(/\n\s*\n/g, "\n"));
  terminals.close();
  termcue("stop", "--force");
  server.close().closeAllConnections();
  rmSync(root, { recursive: true, force: true });
}
