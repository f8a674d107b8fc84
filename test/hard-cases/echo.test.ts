import { join } from "node:path";
import { describe, expect } from "vitest";
import { test } from "../support/fixture.js";

const SLOW = "sleep .4; echo real-$((6*7)); echo DONE";

describe.for(["bash", "zsh"])("in %s", (shell) => {
  const open = ({ terminals, needs }) => terminals.open("sh", undefined, { shell: needs(shell) });

  test("a background job's words are in some reply, wherever they land", async ({ terminals, needs }) => {
    const sh = await open({ terminals, needs });
    const say = async (text) => {
      await terminals.run(["sh", "-c", 'printf "$0" >go', text]);
      await sh.expect(text.trim());
    };
    await sh.run("mkfifo go; (cat go; cat go; exit 3) &");
    await say("no line end");
    const replies = [await sh.run("cat <<E")];
    await say("in a here-document\n");
    replies.push(await sh.send("E"), await sh.run("sleep .3"), await sh.run("true"));
    const all = replies.map(({ output }) => output).join("\n");
    expect(all).toMatch(/no line end.*in a here-document.*exit 3/is);
    expect(all).not.toMatch(/<<E|sleep \.3|true/);
  });

  test("text that was typed ahead, or edited, is not matched when it is shown", async ({ terminals, needs }) => {
    const sh = await open({ terminals, needs });
    await sh.run("sleep .5", { timeoutMs: 0 });
    for (const text of [SLOW, `junk\x15${SLOW}`, `x\x7f${SLOW}`]) {
      expect((await sh.send(text, { until: "DONE" })).output, text).toMatch(/^\s*real-42\nDONE/);
      await sh.wait();
    }
  });
});

test.for(["bash", "zsh", "fish"])(
  "an answer that nobody read does not spoil %s's next command",
  async (shell, { terminals, needs }) => {
    const sh = await terminals.open("sh", undefined, { shell: needs(shell) });
    for (const query of ["\\033[c", "\\033]11;?\\007", "\\033[6n"]) {
      await sh.run(`printf '${query}'`);
      expect(await sh.run("echo hi"), query).toMatchObject({
        cue: "done",
        exitCode: 0,
        output: expect.stringMatching(/(^|\n)hi$/),
      });
    }
  },
);

test("a shell stays usable when its output is redirected, and after a syntax error", async ({ terminals, needs }) => {
  const sh = await terminals.open("sh");
  await sh.run("exec > >(tee log) 2>&1");
  for (let round = 0; round < 8; round++) expect(await sh.run("(exit 6)")).toMatchObject({ cue: "done", exitCode: 6 });
  const fish = await terminals.open("fish", undefined, { shell: needs("fish") });
  expect(await fish.run("echo )")).toMatchObject({
    cue: "done",
    exitCode: 1,
    output: expect.stringContaining("Unexpected"),
  });
  expect((await fish.run("begin")).cue).toBe("input");
  expect((await fish.send("end")).cue).toBe("done");
  expect(await fish.run("echo ok")).toMatchObject({ cue: "done", exitCode: 0, output: "ok" });
});

test("on a full screen, neither the echo nor an old prompt is matched", async ({ terminals, place, needs }) => {
  const tmux = [needs("tmux"), "-S", join(place.root, "tmux"), "-f", "/dev/null", "new-session", "PS1='ready> ' sh"];
  const inner = await terminals.open("tmux", tmux, { cols: 30 });
  await inner.expect("ready>");
  for (const count of [1, 2]) {
    await inner.send(SLOW, { timeoutMs: 0 });
    expect((await inner.expect(count === 1 ? "DONE" : "ready>")).screen.match(/real-42/g)).toHaveLength(count);
    await inner.expect("ready>");
  }
});

test("a program that says a text back, with no echo, is heard", async ({ terminals, needs }) => {
  needs.that(process.platform === "linux", "the kernel tier");
  const cat = await terminals.open("cat", "stty -echo -icanon; cat");
  await cat.wait();
  expect((await cat.send("hello")).output).toBe("hello");
});
