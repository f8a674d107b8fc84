import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BIN, eventually } from "../support/fixture.js";
import { test } from "../support/mcp.js";
import { personAt } from "../support/person.js";

const NOW = { timeoutMs: 0 };
const PASSWORD = "read -sp 'Password: ' word; echo; echo ${#word}; read -p 'Next? '; exit 4";

test("the first keystroke takes control, and only Ctrl+] gives it back", async ({ terminals }) => {
  const sh = await terminals.open("sh");
  const waiting = sh.run("echo busy; sleep 600");
  const person = await personAt(terminals, ["attach", "sh"]);
  await person.expect("busy\n");
  await person.sendKeys("Ctrl+C", NOW);
  expect(await waiting).toMatchObject({ cue: "user", personInControl: true });
  for (const call of [() => sh.send("x"), () => sh.press("Enter"), () => sh.run("true"), () => sh.resize(50, 9)]) {
    await expect(call()).rejects.toMatchObject({ code: "userControlsPane" });
  }
  expect(await sh.wait({ timeoutMs: 300 })).toMatchObject({ cue: "timeout", personInControl: true });

  const back = sh.wait();
  await person.send("echo by-$((6 * 7))", { until: "by-42\n$" });
  await person.send("\x1b[200~\x1d\x1b[201~\x15", { enter: false, ...NOW });
  await person.send("false", { until: "false\n$" });
  await expect(sh.send("x")).rejects.toMatchObject({ code: "userControlsPane" });
  await person.sendKeys("Ctrl+]", NOW);
  expect(await back).toMatchObject({
    cue: "done",
    exitCode: 1,
    output: expect.stringMatching(/echo by-.*\nby-42\n.*false/s),
  });
  expect((await sh.run("echo mine")).output).toBe("mine");
});

test("focus and the wheel are no keystrokes", async ({ terminals }) => {
  const app = await terminals.open("app", "printf '\\e[?1003h\\e[?1006h\\e[?1004h'; stty raw -echo; cat -v");
  await app.wait();
  const person = await personAt(terminals, ["attach", "app"]);
  const wheel = ["<64;3;3M", "96;3;3M", "M`##", "M`\u0100\u0101"].map((report) => `\x1b[${report}`).join("");
  await person.send(`\x1b[I\x1b[<35;3;3M${wheel}`, { enter: false, ...NOW });
  // By the second picture, attach has passed on what came before the first.
  for (const digit of "123") {
    await app.send(`<${digit}>`, { enter: false, ...NOW });
    await eventually(async () => expect(await person.screen()).toContain(`<${digit}>`));
  }
  await person.send("p", { enter: false, until: "<3>p" });
  expect(await app.screen()).toBe("<1><2><3>p");
});

test("with nobody watching, ask gives a line that attaches from anywhere", async ({ terminals, place }) => {
  const bin = join(place.root, "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "notify-send"), `#!/bin/sh\nprintf '%s|' "$@" >${place.root}/notified\n`, { mode: 0o755 });
  writeFileSync(join(bin, "termcue"), `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n`, { mode: 0o755 });
  const env = { PATH: `${bin}:${process.env.PATH}` };
  expect((await place.cli(["run", "--name", "it's $me", PASSWORD])).stdout).toContain(
    `Next: termcue ask 'it'\\''s $me'`,
  );
  const { cue, attach } = await place.json(["ask", "it's $me", "<b>Your</b> password"], { env });
  expect(cue).toBe("user");
  if (process.platform === "linux") {
    await eventually(() =>
      expect(readFileSync(join(place.root, "notified"), "utf8")).toMatch(
        /^--\|termcue: it's \$me needs you\|&#60;b&#62;Your/,
      ),
    );
  }

  const next = place.json(["wait", "it's $me"]);
  const person = await terminals.open("person", attach, { cwd: "/", env: { ...env, TERMCUE_HOME: "/nowhere" } });
  await person.expect("the agent asks you: <b>Your</b> password");
  await person.send("hunter2!", { until: "Next?" });
  await person.sendKeys("Ctrl+]", NOW);
  expect(await next).toMatchObject({ cue: "input", prompt: "Next?", output: "\n8" });
});

test("with a person watching, ask returns after the hand-back, through MCP and the library", async ({
  terminals,
  place,
  host,
}) => {
  const { text } = await host();
  expect(await text("open", { name: "app", command: PASSWORD, cwd: place.dir })).toMatch(/^\[secret.*Next: ask app\]$/);
  const person = await personAt(terminals, ["attach", "app"]);
  const asked = text("ask", { name: "app", message: "the password" });
  await person.expect("asks you: the password");
  await person.send("hunter2!", { until: "Next?" });
  await person.sendKeys("Ctrl+]", NOW);
  expect(await asked).toMatch(/8\n\[input.* at "Next\?"/);
  await person.waitForExit();

  const again = await personAt(terminals, ["attach", "app"]);
  const ended = (await terminals.get("app")).ask("decide");
  await again.expect("asks you: decide");
  await again.send("", NOW);
  expect(await ended).toMatchObject({ cue: "exit", exitCode: 4 });
  await expect((await terminals.get("app")).ask()).rejects.toMatchObject({ code: "processFinished" });
});

test("a long message shows whole, with the prompt still in view", async ({ terminals }) => {
  const app = await terminals.open("app", `seq 100; ${PASSWORD}`);
  await app.wait();
  await app.ask(`${"Please type the password for staging. ".repeat(4)}Then hand back.`);
  const person = await personAt(terminals, ["attach", "app"]);
  expect((await person.screen()).replace(/\s+/g, " ")).toMatch(
    /100 Password: app · .*(staging\. .*){4}Then hand back\. type to/,
  );
});
