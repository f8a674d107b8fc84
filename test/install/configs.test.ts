// Config files as people and hosts save them.
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseToml } from "@decimalturn/toml-patch";
import { parse as parseJsonc } from "jsonc-parser";
import { expect } from "vitest";
import { BIN, execute } from "../support/fixture.js";
import { read, test, tree, write } from "./fixture.js";

const PATHS = {
  claude: ".claude.json",
  codex: ".codex/config.toml",
  gemini: ".gemini/settings.json",
  opencode: ".config/opencode/opencode.jsonc",
};

const TOML = `# Mine.
model = 'large'   # for now
limit = 9007199254740993
since = 2026-01-02

[mcp_servers.docs] # the manual
command = "docs"
# args = ["--old"]

# Projects
[projects."/a b"]
trust_level = "trusted"
`;
const JSONC = `// Mine.
{
\t"theme": "dark", /* for now */
\t"mcp": {
\t\t"docs": { "type": "local", "command": ["docs"] }, // the manual
\t\t// "old": {},
\t},
}
`;
const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

function serverIn(host, text) {
  const data = (host === "codex" ? parseToml : parseJsonc)(text.replace("\ufeff", ""));
  return (data.mcp_servers ?? data.mcpServers ?? data.mcp).termcue;
}

test.for([
  ["codex", "with comments", TOML],
  ["codex", "from Windows", windows(TOML)],
  ["codex", "empty", ""],
  ["codex", "with trailing spaces", TOML.replaceAll("\n", "  \n")],
  ["codex", "with a bare section", "[mcp_servers]\n# None yet.\n"],
  ["codex", "with an inline section", 'mcp_servers = { docs = { command = "docs" } } # all\n'],
  ["codex", "with dotted keys", 'mcp_servers.docs.command = "docs"\n'],
  ["opencode", "with comments", JSONC],
  ["opencode", "from Windows", windows(JSONC)],
  ["gemini", "with no servers", '{\n    "ui": { "theme": "dark" } // for now\n}\n'],
  ["gemini", "with a comment for servers", '{\n  "mcpServers": {\n    // None yet.\n  }\n}'],
  ["claude", "with half an emoji", '{\n  "last": "\\\\u \\ud83d",\n  "id": 9007199254740993,\n  "mcpServers": {}\n}'],
])("%s, %s: removal gives back the same bytes", async ([host, , text], { place, install }) => {
  const path = write(join(place.home, PATHS[host]), text);
  expect(await install(host, "--yes")).toMatchObject({ status: 0 });
  expect(String(serverIn(host, read(path)).command)).toContain(".local/share/termcue/termcue");
  for (const comment of text.match(/(#|\/\/) .*/g) ?? []) expect(read(path)).toContain(comment);
  if (text.includes("\r")) expect(read(path)).toMatch(/^\ufeff([^\r\n]|\r\n)*$/);
  expect(await install(host, "--remove", "--yes")).toMatchObject({ status: 0 });
  expect(read(path)).toBe(text);
});

test.for(["", " \n", "// Nothing yet.\n", '{"mcpServers":null}'])(
  "JSON that is just %j",
  async (text, { place, install }) => {
    const path = write(join(place.home, PATHS.gemini), text);
    await install("gemini", "--yes");
    expect(serverIn("gemini", read(path)).args).toEqual(["mcp"]);
    await install("gemini", "--remove", "--yes");
    expect(parseJsonc(read(path))).toEqual({});
  },
);

test("what is written later around the entry outlasts its removal", async ({ place, install }) => {
  await install("codex", "--yes");
  const path = join(place.home, PATHS.codex);
  write(path, `# Above.\n${read(path).replace('["mcp"]', '["mcp"] # Beside.')}# Below.\n\n[tui]\ntheme = "dark"\n`);
  await install("codex", "--remove", "--yes");
  expect(read(path)).toBe('# Above.\n# Beside.\n# Below.\n\n[tui]\ntheme = "dark"\n');
});

test("an entry that its host has rewritten in another order is still termcue's", async ({ place, install }) => {
  await install("claude", "--yes");
  const path = join(place.home, PATHS.claude);
  const { type, command, args } = serverIn("claude", read(path));
  write(path, JSON.stringify({ starts: 1, mcpServers: { termcue: { args, command, type } } }));
  await install("claude", "--remove", "--yes");
  expect(JSON.parse(read(path))).toEqual({ starts: 1 });
});

test.for([
  ["codex", 'a = 1\n\nkey = "secret\n', "line 3"],
  ["codex", "[a]\n[a]\n", "line 2: Table already defined"],
  ["codex", "a = 1\nmcp_servers = 5\n", "line 2: mcp_servers must hold"],
  ["codex", Buffer.from("a = 1\n# café\n", "latin1"), "line 2: this is not UTF-8"],
  ["codex", Buffer.from("\ufeffa = 1\n", "utf16le"), "line 1: this is not UTF-8"],
  ["claude", '{\r\n  "a": "secret"\r\n  "b": 2\r\n}', "line 3: comma expected"],
  ["claude", "{\n  // Mine.\n}", "line 2: the host allows no comments"],
  ["claude", "\n[]", "line 2: an object is expected"],
  ["gemini", '{\n  "a": 1,\n}', "line 3: the host allows no comma"],
  ["opencode", '{\n  "mcp": []\n}', "line 2: mcp must hold"],
])("%s: fault %# is refused by line", async ([host, text, cause], { place, install }) => {
  const path = write(join(place.home, PATHS[host]), text);
  const before = tree(place.home);
  const { status, stdout } = await install(host, "--yes");
  expect(status).toBe(125);
  for (const part of [PATHS[host], cause, "[malformedConfig]"]) expect(stdout).toContain(part);
  expect(stdout).not.toContain("secret");
  expect(tree(place.home)).toEqual(before);
  expect(readFileSync(path)).toEqual(Buffer.from(text));
});

test("a section that is there twice is refused: the host would read the other", async ({ place, install }) => {
  write(join(place.home, PATHS.claude), '{ "mcpServers": {}, "mcpServers": {} }');
  expect((await install("claude", "--yes")).stdout).toContain("twice");
});

test("a linked dotfile stays a link, and keeps its mode", async ({ place, install }) => {
  const target = write(join(place.home, "dotfiles/codex.toml"), TOML);
  chmodSync(target, 0o664);
  const link = join(place.home, PATHS.codex);
  mkdirSync(dirname(link));
  symlinkSync("../dotfiles/codex.toml", link);
  expect((await install("codex", "--yes")).stdout).toContain("-> ~/dotfiles/codex.toml");
  expect(serverIn("codex", read(target)).args).toEqual(["mcp"]);
  await install("codex", "--remove", "--yes");
  expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777, read(target)]).toEqual([true, 0o664, TOML]);
});

test.for([
  ["read-only", (path) => write(path, "{}", { mode: 0o444 })],
  ["a link to a file that does not exist", (path) => symlinkSync("nowhere", path)],
  ["not a regular file", (path) => mkdirSync(path)],
])("a config that is %s is a conflict", async ([cause, make], { place, install }) => {
  make(join(place.home, PATHS.claude));
  expect(await install("claude", "--yes")).toMatchObject({ status: 125, stdout: expect.stringContaining(cause) });
  expect(readdirSync(place.home)).toEqual([PATHS.claude]);
});

test("a write that runs out of room leaves the config whole, and the next run finishes", async ({ place, install }) => {
  const text = "# A long file.\n".repeat(10_000);
  const path = write(join(place.home, PATHS.codex), text);
  // Unlike a full disk, the limit also raises a signal, on which the lock's clean-up would end the process.
  const deaf = write(join(place.root, "deaf.cjs"), 'process.on("SIGXFSZ", () => {});');
  const limited = await execute("sh", ["-c", `ulimit -f 64; exec node -r ${deaf} ${BIN} install codex --yes`]);
  expect(limited.stderr).toMatch(/config\.toml \(EFBIG\).*\[installFailed\]/);
  expect(tree(dirname(path))).toEqual({ "config.toml": text });
  expect(await install("codex", "--yes")).toMatchObject({ status: 0 });
  await install("--remove", "--yes");
  expect(tree(place.home)).toEqual({ ".codex": false, [PATHS.codex]: text });
});
