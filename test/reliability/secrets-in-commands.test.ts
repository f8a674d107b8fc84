import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { test } from "../support/fixture.js";

const TOKEN = "tok_x81Kd02mQz7";
const stars = (text) => "*".repeat(text.length);

/** Stops termcue, and gives all that it has stored. Colours are left out, since one may part a secret. */
async function stored(place) {
  await place.cli(["stop", "--force"]);
  return readdirSync(place.stateDir, { recursive: true })
    .map((name) => join(place.stateDir, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "latin1").replace(/\x1b\[[\d;]*m|\x1b\(B/g, ""))
    .join("\n");
}

/** The stretches of five characters from a secret that the text holds. */
const leaks = (text, secret) =>
  Array.from(secret.slice(4), (_, at) => secret.slice(at, at + 5)).filter((piece) => text.includes(piece));

test("settings and plain words stay in code, and a word is masked where it is the password", async ({
  terminals,
  place,
}) => {
  const env = { SORT_KEY: "created_at", AUTH_REGION: "us-east-1", POSTGRES_PASSWORD: "storefront" };
  const code = 'from storefront import db\ndb.sort("created_at", region="us-east-1")';
  writeFileSync(join(place.dir, "app.py"), code);
  const shown = await terminals.run("cat app.py", { env });
  expect([shown.output, shown.masked]).toEqual([code, undefined]);
  expect(await terminals.run("env | grep -E '^(SORT_KEY|POSTGRES_PASSWORD)=' | sort", { env })).toMatchObject({
    output: "POSTGRES_PASSWORD=**********\nSORT_KEY=created_at",
    masked: 1,
  });
  expect((await terminals.run("printf db://app:$POSTGRES_PASSWORD", { env })).output).toBe("db://app:**********");
});

test("a secret that a command sets is masked in its listing, its output and its record", async ({
  terminals,
  place,
}) => {
  const script = "echo $API_TOKEN; echo $API_TOKEN >> got";
  const commands = [`API_TOKEN=${TOKEN} sh -c '${script}'`, ["env", `API_TOKEN=${TOKEN}`, "sh", "-c", script]];
  for (const [index, command] of commands.entries())
    expect((await terminals.run(command, { name: `t${index}` })).output).toBe(stars(TOKEN));
  expect(readFileSync(join(place.dir, "got"), "utf8")).toBe(`${TOKEN}\n${TOKEN}\n`);
  const server = ["open", "server", `API_TOKEN=${TOKEN} cat`];
  await place.json(server);
  expect((await place.json(server)).existing).toEqual({ command: `API_TOKEN=${stars(TOKEN)} cat`, differs: false });
  expect(leaks(JSON.stringify(await terminals.list()) + (await stored(place)), TOKEN)).toEqual([]);
});

test("a token's format counts in a command, and not in output", async ({ terminals, place }) => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  writeFileSync(join(place.dir, "fixture"), token);
  expect((await terminals.run("cat fixture")).output).toBe(token);
  expect((await terminals.run(`echo ${token}`)).output).toBe(stars(token));
});

test("a terminal that opted out shows what is typed into it", async ({ terminals }) => {
  const sh = await terminals.open("sh", undefined, { mask: false });
  expect((await sh.run(`export API_TOKEN=${TOKEN}; echo $API_TOKEN`)).output).toBe(TOKEN);
});

describe.for(["bash", "zsh", "fish"])("%s", (shell) => {
  const set = shell === "fish" ? "set -x API_TOKEN " : "export API_TOKEN=";

  test.for(["run", "send"])(
    "masks the echo of %s wherever the line wraps",
    async (verb, { terminals, place, needs }) => {
      const sh = await terminals.open("sh", undefined, { shell: needs(shell), cols: 40 });
      await sh.run("true");
      const [secrets, shown] = [[], []];
      for (let pad = 0; pad < 40; pad++) {
        const [token, word] = [`Zq${pad}x81Kd${pad}mQz7W${pad}`, `marmalade${"aeiou"[pad % 5]}`];
        const check = "echo $API_TOKEN >> got; echo is $API_TOKEN; true --password";
        const reply = await sh[verb](`true ${"_".repeat(pad)}; ${set}${token}; ${check} ${word}`);
        expect(reply.output, `${pad}`).toBe(`is ${stars(token)}`);
        secrets.push(token);
        shown.push(await sh.screen());
      }
      expect(readFileSync(join(place.dir, "got"), "utf8")).toBe(`${secrets.join("\n")}\n`);
      const all = JSON.stringify([shown, await sh.read(), await terminals.list()]) + (await stored(place));
      expect([...secrets, "marmalade"].flatMap((secret) => leaks(all, secret))).toEqual([]);
    },
  );

  test("masks a secret that ends in any column", async ({ terminals, place, needs }) => {
    const sh = await terminals.open("sh", undefined, { shell: needs(shell), cols: 20 });
    for (let pad = 0; pad < 20; pad++) {
      expect((await sh.run(`${set}${TOKEN}${"Z".repeat(pad + 1)}`)).output).toBe("");
      expect((await sh.send(`${set}${TOKEN}${"Y".repeat(pad + 1)}`)).output).toBe("");
    }
    expect(await sh.read()).not.toMatch(/[YZ]/);
    expect(leaks(await stored(place), TOKEN)).toEqual([]);
  });

  test("masks what history recalls or suggests", async ({ terminals, place, needs }) => {
    const sh = await terminals.open("sh", undefined, { shell: needs(shell), cols: 30 });
    const secrets = ["tok_x81Kd02mQz7Lw4Rb9Tn6Vc3Hj5Yp", "tok_y92Je13mQz7Lw4Rb9Ug7Xd8Gk0Zs"];
    for (const secret of secrets) await sh.run(`${set}${secret}`);
    await sh.run(`DBPASS=${secrets[0]} true`);
    await sh.run("echo a line that is long enough to wrap twice in a terminal as narrow as this");
    const shown = [];
    for (const key of ["Up", "Up", "Up", "Up", "Down", "Up", "Ctrl+L", "Ctrl+A", "Space", "Backspace", "Ctrl+E"]) {
      await sh.press(key);
      shown.push(await sh.screen());
    }
    expect(JSON.stringify(shown)).toContain("********");
    await sh.press("Enter");
    await sh.type(set.slice(0, 9));
    shown.push(await sh.screen());
    await sh.sendKeys("Ctrl+C");
    expect((await sh.run("echo tok_x81")).output).toBe("tok_x81");
    const all = (JSON.stringify(shown) + (await stored(place))).replace(/tok_x81(?!K)/g, "");
    expect(secrets.flatMap((secret) => leaks(all, secret))).toEqual([]);
  });

  test("masks a value that is typed after its name, and a passphrase", async ({ terminals, place, needs }) => {
    const sh = await terminals.open("sh", undefined, { shell: needs(shell) });
    await sh.send(set, { enter: false });
    expect((await sh.send(`${TOKEN}; echo is $API_TOKEN`)).output).toBe(`is ${stars(TOKEN)}`);
    const phrase = "purple walrus jumping";
    expect((await sh.run(`${set}'${phrase}'\n\techo is $API_TOKEN`)).output).toBe(`is ${stars(phrase)}`);
    const all = await stored(place);
    expect([...leaks(all, TOKEN), ...leaks(all, phrase)]).toEqual([]);
  });
});
