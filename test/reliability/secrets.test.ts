import { chmodSync, chownSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { secretsIn } from "../../src/engine/core/launch/secrets.js";
import { test } from "../support/fixture.js";
import { personAt } from "../support/person.js";

const TOKEN = "tok_9f8e7d6c5b4a39281706";
const STARS = "*".repeat(TOKEN.length);

const entriesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const stored = (place) =>
  entriesIn(place.stateDir)
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "latin1"))
    .join("\n");

test("a secret is masked in all that is shown or stored, however it is split", async ({ terminals, place }) => {
  vi.stubEnv("API_TOKEN", TOKEN);
  const commands = [
    'echo "<$API_TOKEN>"',
    'printf "<${API_TOKEN:0:9}"; sleep 1; echo "${API_TOKEN:9}>"',
    'printf "<"; for i in $(seq 0 30); do printf %s "${API_TOKEN:i:1}"; done; echo ">"',
    `echo "<${TOKEN}>"`,
    'echo "<$API_TOKEN>" | grep --color=always -e tok_ -e 5b4',
  ];
  for (const command of commands) {
    for (const pipe of [false, true])
      expect(await terminals.run(command, { pipe }), command).toMatchObject({ output: `<${STARS}>`, masked: 1 });
  }
  const terminal = await terminals.open("a", `echo ${TOKEN}; sh -c 'sleep 600; : ${TOKEN}'`);
  await terminal.expect(STARS);
  const shown = [await terminal.wait({ timeoutMs: 200 }), await terminals.list(), await terminal.screen()];
  expect(JSON.stringify(shown)).not.toContain(TOKEN.slice(4));
  expect((await place.cli(["run", "echo $API_TOKEN"])).stdout).toContain("1 secret masked");
  await place.cli(["stop", "--force"]);
  expect(stored(place)).not.toContain(TOKEN.slice(4));
});

test("text that only starts like a secret is not lost, and a terminal can opt out", async ({ terminals }) => {
  const env = { API_TOKEN: TOKEN };
  expect(await terminals.run("printf 'a tok_'", { env })).toMatchObject({ output: "a tok_" });
  expect(await terminals.run("read -p 'go to'", { env })).toMatchObject({ prompt: "go to" });
  const open = await terminals.run("echo $API_TOKEN", { env, mask: false });
  expect([open.output, open.masked]).toEqual([TOKEN, undefined]);
});

test("secret-looking variables are told from everyday ones", () => {
  const secret = {
    ...{
      GITHUB_TOKEN: "ghp_abcdefgh1",
      OPENAI_API_KEY: "sk-abcdefgh2",
      PGPASSWORD: "correct horse",
      MYSQL_PWD: "s3cr3t-pw",
    },
    ...{ AWS_SECRET_ACCESS_KEY: "/Jalr9XUtn/K7MDENG+bPx", npm_config__authToken: "npm_abcdefgh3", DB_PASS: "12345678" },
  };
  expect(secretsIn(secret)).toEqual(Object.values(secret));
  expect(secretsIn({ DATABASE_URL: "postgres://app:p4ssw0rd-x@db/app" })).toEqual(["p4ssw0rd-x"]);
  expect(secretsIn({ REMOTE: `https://${TOKEN}@example.com/x`, OTHER: "ssh://deploy-user@example.com" })).toEqual([
    TOKEN,
  ]);
  expect(secretsIn({ SECRET_KEY: "/abcDEF/ghiJKL0123456789" })).toHaveLength(1);
  expect(secretsIn({ PRIVATE_KEY: "-----BEGIN KEY-----\r\nAAAAbbbbCCCC\r\n-----END KEY-----" })).toEqual([
    "AAAAbbbbCCCC",
  ]);
  const everyday = {
    ...{
      PWD: "/home/me/project",
      OLDPWD: "/home/me",
      SSH_AUTH_SOCK: "/tmp/ssh-X1/agent.1",
      GIT_AUTHOR_NAME: "A Long Name",
    },
    ...{ TOKEN: "short", DB_PASSWORD: "postgres", SSL_KEY: "/etc/ssl/server.key", KEYBOARD_LAYOUT: "us-international" },
    ...{
      TOKENIZERS_PARALLELISM: "disabled-now",
      MAX_TOKENS: "100000000",
      PASSWORD_STORE_DIR: "passwords",
      USE_AUTH: "required",
    },
  };
  expect(secretsIn(everyday)).toEqual([]);
});

test("input and environments are never stored, and a password shows in no error", async ({ terminals, place }) => {
  vi.stubEnv("ORDINARY", "an-ordinary-value");
  const terminal = await terminals.open(
    "a",
    "read -sp 'Password: ' a; stty raw -echo; read -r b; stty sane; read -sp 'Again: ' c",
  );
  expect((await terminal.wait()).cue).toBe("secret");
  const errors = [await terminal.send(`pw-one${"x".repeat(5000)}`).catch((error) => error)];
  errors.push(await terminal.press("pw-one-as-a-key").catch((error) => error));
  errors.push(await terminal.send("pw-one", { timeoutMs: "soon" }).catch((error) => error));
  await terminal.send("pw-one");
  await terminal.send("pw-two\n", { enter: false });
  errors.push(await terminal.expect("never", { timeoutMs: 10 }).catch((error) => error));
  errors.push(await place.json(["send", "a", "--pw-one"]), await place.json(["send", "a", "pw-one", "pw-two"]));
  expect(errors.map((each) => (each.error ?? each).code)).toEqual([
    "lineTooLong",
    "unknownKey",
    "invalidRequest",
    "timeout",
    "invalidRequest",
    "invalidRequest",
  ]);
  expect(JSON.stringify(errors)).not.toContain("pw-");
  await place.cli(["stop", "--force"]);
  expect(stored(place)).not.toMatch(/pw-one|pw-two|an-ordinary-value/);
});

test("all files are for their owner alone, whatever the umask", async ({ place }) => {
  mkdirSync(place.stateDir);
  chmodSync(place.stateDir, 0o777);
  const umask = process.umask(0);
  const terminals = await place.connect().finally(() => process.umask(umask));
  await terminals.run("echo");
  const open = [place.stateDir, ...entriesIn(place.stateDir)].filter(
    (path) => (statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o077,
  );
  expect(open).toEqual([]);
});

test.for(["", "run"])("a folder that someone else owns is refused (state/%s)", async (part, { place, needs }) => {
  needs.root("to act as another user");
  const folder = join(place.stateDir, part);
  mkdirSync(folder, { recursive: true });
  chownSync(folder, 12345, 12345);
  await expect(place.connect()).rejects.toMatchObject({
    code: "stateFolderUnusable",
    message: expect.stringContaining("another user"),
  });
  expect(readdirSync(folder)).toEqual([]);
});

test.for(["mkfifo go; cat go", "read -ep 'Next: '"])(
  "a password is not sent once its prompt has gone (%s)",
  async (next, { terminals }) => {
    const terminal = await terminals.open(
      "a",
      `trap 'stty echo; echo gone; ${next.replaceAll("'", '"')}; exit' USR1; stty -echo; printf 'Password: '; read`,
    );
    expect((await terminal.wait()).cue).toBe("secret");
    process.kill((await terminal.info()).pid, "SIGUSR1");
    await terminal.expect(next.startsWith("read") ? "Next" : "gone");
    await expect(terminal.send("pw-late")).rejects.toMatchObject({ code: "promptGone" });
    await terminal.wait({ timeoutMs: 100 });
    await terminal.send("fine", { timeoutMs: 0 });
    expect(await terminal.read()).not.toContain("pw-late");
  },
);

test("every view says that it masked, and only then", async ({ terminals, place }) => {
  const env = { API_TOKEN: TOKEN };
  const sh = await terminals.open("sh", undefined, { env });
  await sh.run("echo '********'");
  const views = [
    ["screen"],
    ["read"],
    ["read", "--lines", "1:"],
    ["read", "--grep", TOKEN],
    ["read", "--command", "2"],
  ];
  const look = () => Promise.all(views.map(async ([verb, ...rest]) => (await place.cli([verb, "sh", ...rest])).stdout));
  expect((await look()).join("")).not.toContain("masked");
  await sh.run("echo $API_TOKEN");
  for (const text of await look()) expect(text).toMatch(/1 secret masked with asterisks\]\n$/);
  expect([(await sh.view()).masked, (await sh.search({ pattern: TOKEN })).masked]).toEqual([1, 1]);
  await (await personAt(terminals, ["attach", "sh", "--watch"])).expect("secrets masked");

  const pager = await terminals.open("pager", "printf '\\e[?1049h%s' $API_TOKEN; while read; do :; done", { env });
  await pager.wait();
  expect(await pager.send("")).toMatchObject({ screen: STARS, masked: 1 });
});
