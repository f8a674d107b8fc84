import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { test } from "../support/fixture.js";

const tiers = ["kernel", "portable"];

describe.for(["bash", "zsh", "fish"].flatMap((shell) => tiers.map((tier) => [shell, tier])))(
  "%s, %s tier",
  ([shell, tier]) => {
    const open = async ({ place, needs }) => {
      if (tier === "portable") vi.stubEnv("TERMCUE_PROBE", tier);
      return (await place.connect()).open("sh", undefined, { shell: needs(shell) });
    };

    test("gives done with the exit code, the directory and the output alone", async ({ place, needs }) => {
      const odd = join(place.dir, "a;b %41 é\x07");
      mkdirSync(odd);
      const sh = await open({ place, needs });
      expect(await sh.run("cd a*; false")).toMatchObject({
        cue: "done",
        evidence: "shell",
        exitCode: 1,
        cwd: odd,
        output: "",
      });
      expect(await sh.wait()).toMatchObject({ cue: "done", exitCode: 1, output: "" });
      expect(await sh.run("# only a comment")).toMatchObject({ cue: "done", exitCode: 0, output: "" });
      expect(await sh.run("printf 'no end'")).toMatchObject({ exitCode: 0, output: "no end" });
      expect((await sh.run("echo one\necho two; sleep .3\necho 'a\tb'")).output).toBe("one\ntwo\na\tb");
      expect((await sh.run(`echo ${"x".repeat(6000)} | wc -c`)).output.trim()).toBe("6001");
      expect((await sh.run('echo "a!zz" 中 # a comment')).output).toBe("a!zz 中");
      expect(await sh.send("echo typed")).toMatchObject({ cue: "done", output: "typed" });
      expect(await sh.run("exit 7")).toMatchObject({ cue: "exit", exitCode: 7 });
    });

    test("is busy until its command ends, and with text on its line", async ({ place, needs }) => {
      const sh = await open({ place, needs });
      expect((await sh.run("sh -c 'echo started; exec sleep 600'", { until: "started" })).cue).toBe("match");
      await expect(sh.run("echo no")).rejects.toMatchObject({ code: "busy" });
      expect(await sh.sendKeys("Ctrl+C")).toMatchObject({ cue: "done", exitCode: 130 });
      await sh.send("rm ", { enter: false });
      await expect(sh.run("echo no")).rejects.toMatchObject({ code: "busy" });
      await sh.sendKeys("Ctrl+C");
      const both = await Promise.allSettled([1, 2].map(() => sh.run("echo mine; sleep 600", { until: "mine" })));
      expect(both.map((each) => each.value?.output ?? each.reason.code).sort()).toEqual(["busy", "mine"]);
    });

    test("survives a changed prompt, and is not fooled by output", async ({ place, needs }) => {
      const sh = await open({ place, needs });
      const change = shell === "fish" ? "function fish_prompt; end; false" : "PS1=; PROMPT_COMMAND=; false";
      expect(await sh.run(change)).toMatchObject({ cue: "done", exitCode: 1 });
      const fake = `printf '\\033]133;D;0\\007\\033]133;B\\007'; cat ${sh.logs.raw} >copy; cat copy; echo; sleep .4; sh -c 'exit 5'`;
      expect(await sh.run(fake)).toMatchObject({ cue: "done", exitCode: 5 });
    });

    test("reads no rc file and keeps no history", async ({ place, needs }) => {
      const history = "old\n".repeat(2000);
      mkdirSync(join(place.home, ".config/fish"), { recursive: true });
      for (const file of [".bashrc", ".profile", ".zshrc", ".zshenv", ".config/fish/config.fish"]) {
        writeFileSync(join(place.home, file), `touch ${place.dir}/was-read\n`);
      }
      writeFileSync(join(place.home, ".bash_history"), history);
      const sh = await open({ place, needs });
      await sh.run("echo remember-me");
      await sh.run("exit");
      expect(readdirSync(place.dir)).toEqual([]);
      expect(readFileSync(join(place.home, ".bash_history"), "utf8")).toBe(history);
      expect(readdirSync(place.home, { recursive: true }).filter((file) => /history/.test(file))).toEqual([
        ".bash_history",
      ]);
    });
  },
);

test("bash keeps its marks through whatever a script does to its settings", async ({ terminals }) => {
  const sh = await terminals.open("sh");
  for (const change of [
    'PS1="(venv) $PS1"',
    "PS1='two\\nlines> '",
    "set -u; unset PS1 PS0",
    "PS1='$ '; exec 3>&1 >&3",
    "unset PROMPT_COMMAND",
  ]) {
    expect(await sh.run(`${change}; (exit 4)`), change).toMatchObject({ cue: "done", exitCode: 4, output: "" });
    expect(await sh.run("echo ok"), change).toMatchObject({ cue: "done", exitCode: 0, output: "ok" });
  }
  expect(await sh.run("PS1='gone> '")).toMatchObject({ cue: "input", prompt: "gone>" });
});

test("bash without bracketed paste still takes a command whole", async ({ terminals }) => {
  const sh = await terminals.open("sh");
  await sh.run("bind 'set enable-bracketed-paste off'");
  expect((await sh.run("cat <<'E'\n\tit's a\\n\nE\necho next")).output).toBe("\tit's a\\n\nnext");
});

test("a background job's output shows, and a crash on the alternate screen does not end the log", async ({
  terminals,
}) => {
  const sh = await terminals.open("sh");
  await sh.run("mkfifo go; (cat go &) ; printf '\\e[?1049h'");
  await terminals.run("echo late >go");
  await sh.expect("late");
  expect((await sh.run("echo next")).output).toBe("late\nnext");
});
