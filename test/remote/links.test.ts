import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "termcue";
import { expect, vi } from "vitest";
import { BIN, eventually, execute, isAlive } from "../support/fixture.js";
import { installCopy, VERSION } from "../support/install-copy.js";
import { personAt } from "../support/person.js";
import { over, script, test, wireTo } from "./fixture.js";

const COUNTER = 'while read -p "> " word; do echo "$((++n)) $word"; done';
/** Short enough to wait for, and longer than a loaded machine holds up a bridge. */
const SHORT_SILENCE = "4500";
const answered = (wire, text) => eventually(() => expect(JSON.stringify(wire.received)).toContain(text));

test("a link that drops, idle or with an answer on its way, costs no program and repeats no input", async ({ far }) => {
  const wire = await wireTo(far);
  const counter = await (await over(wire.via)).open("counter", COUNTER);
  wire.cut();
  expect((await counter.send("one")).output).toBe("1 one");
  wire.lose("down");
  const reply = counter.send("two");
  await answered(wire, "2 two");
  wire.cut();
  expect((await reply).output).toBe("2 two");

  process.kill(JSON.parse((await far.cli("status", "--json")).stdout).enginePid, "SIGKILL");
  expect((await counter.send("three")).output).toBe("3 three");
  await eventually(() => expect(far.bridges().filter(isAlive)).toHaveLength(1));
});

test("both ends give up on a silent link", async ({ far }) => {
  vi.stubEnv("TERMCUE_LINK_MS", SHORT_SILENCE);
  const wire = await wireTo(far);
  const terminals = await over(wire.via);
  const counter = await terminals.open("counter", COUNTER);
  const { bridge } = wire.lose("up", "down");
  expect((await counter.send("one")).output).toBe("1 one");
  await eventually(() => expect(bridge.exitCode).toBe(0));
});

test("a request that turns up late on the old link is not carried out again", async ({ far }) => {
  const wire = await wireTo(far);
  const terminals = await over(wire.via);
  const { bridge, held } = wire.lose("up", "down");
  const reply = terminals.run("echo ran >> runs");
  await eventually(() => expect(held.join("")).toContain("runs"));
  wire.cut();
  await reply;
  bridge.stdin.end(Buffer.concat(held));
  await eventually(() => expect(bridge.exitCode).toBe(0));
  expect((await terminals.run("cat runs")).output).toBe("ran");
});

test("a call that cannot get its link back says so, and its output comes with the next", async ({ far }) => {
  vi.stubEnv("TERMCUE_LINK_MS", SHORT_SILENCE);
  const wire = await wireTo(far);
  const counter = await (await over(wire.via)).open("counter", COUNTER);
  wire.lose("down");
  const reply = counter.send("one");
  wire.broken = true;
  await expect(reply).rejects.toMatchObject({
    code: "linkFailed",
    message: expect.stringContaining("look whether it took effect"),
  });
  wire.broken = false;
  expect((await counter.wait()).output).toBe("1 one");
});

test("attach works through a link, and keys whose answers were lost come once and in order", async ({
  far,
  terminals,
}) => {
  const wire = await wireTo(far);
  await far.cli("open", "pad", "stty raw -echo; printf ready; cat > typed");
  const person = await personAt(terminals, ["attach", "pad", "--via", wire.via]);
  await eventually(async () => expect(await person.screen()).toContain("ready"));
  wire.lose("down");
  const keys = Array.from({ length: 100 }, (_, index) => `${index},`);
  // The last ones are typed while the new link is being made, and must not overtake the others.
  for (const key of keys) {
    if (key === "90,") wire.cut();
    await person.send(key, { enter: false, timeoutMs: 5 });
  }
  await person.sendKeys("Control+]", { timeoutMs: 0 });
  expect((await person.waitForExit()).screen).toContain("[left pad; the agent has control]");
  await eventually(() => expect(readFileSync(join(far.home, "typed"), "utf8")).toBe(keys.join("")));
});

test("attach --split takes the machine along", async ({ far, terminals, place, needs }) => {
  const tmux = [needs("tmux"), "-S", join(place.root, "tmux"), "-f", "/dev/null"];
  await far.cli("open", "app", "echo from afar; cat");
  const attach = `'${process.execPath}' '${BIN}' attach app --split --watch --via ${far.via}; cat`;
  const outer = await terminals.open("outer", [...tmux, "new-session", attach], { cols: 160 });
  await outer.expect("from afar").finally(() => execute(tmux[0], [...tmux.slice(1), "kill-server"]));
});

test("a wait reports progress through a link, and cancelling it loses nothing", async ({ far, host }) => {
  const { call, text } = await host(["--via", far.via]);
  await call("open", { name: "slow", command: 'read -p "> "; echo begun; sleep 600', cwd: "." });
  const stop = new AbortController();
  const onprogress = ({ message }) => message === "begun" && stop.abort();
  await expect(call("send", { name: "slow", text: "go" }, { signal: stop.signal, onprogress })).rejects.toThrow(
    /abort/i,
  );
  expect(await text("wait", { name: "slow", timeout: 0 })).toMatch(/^begun\n/);
});

test("banners and noise on either stream do no harm", async ({ far }) => {
  const noise = `head -c 200000 /dev/zero; echo 'termcue {welcome}'; yes warning | head -n 50000 >&2; printf 'Last login'`;
  const terminals = await over(script(join(far.home, "noisy"), `${noise}; exec ${far.via} "$@"`));
  expect((await terminals.run("echo fine")).output).toBe("fine");
});

test("each way to fail has its own message, with the command's last words", async ({ far, machine, place }) => {
  const copy = (version, edit) =>
    machine(version, { bin: join(installCopy(place, version, edit).root, "dist/bin.cjs") }).via;
  const otherProtocol = (text) => text.replace("ENGINE_PROTOCOL = 1", "ENGINE_PROTOCOL = 2");
  const withoutBridge = (text) => text.replace('name: "bridge"', 'name: "other"');
  for (const [via, code, message] of [
    ["env PATH=/nowhere", "bridgeNotFound", /found no termcue.*It said: env: .*No such file/],
    ["no-such-ssh host", "linkFailed", /status 127.*no-such-ssh.*not found/],
    ["printf 'no route \\033[2J' >&2; false", "linkFailed", /It said: no route [^\x1b]*$/],
    [`</dev/null ${far.via}`, "linkFailed", /standard input/],
    [copy("0.0.9"), "versionMismatch", new RegExp(`termcue 0.0.9, which cannot serve this one \\(${VERSION}\\)`)],
    [copy("99.0.0", otherProtocol), "versionMismatch", /termcue 99.0.0/],
    [copy("0.0.1", withoutBridge), "versionMismatch", /too old.*not a termcue command/],
  ])
    await expect(connect({ via }), via).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  expect(existsSync(far.stateDir)).toBe(false);
  expect((await (await over(copy("98.0.0"))).run("echo later")).output).toBe("later");
});

test("the bridge refuses a terminal, which would change its bytes", async ({ far, terminals }) => {
  const bridge = await terminals.open("bridge", [far.via, "termcue", "bridge"], { cols: 200 });
  expect(await bridge.waitForExit()).toMatchObject({ exitCode: 125, screen: expect.stringContaining("leave out -t") });
});
