// Real Codex in a terminal, set up by `termcue install`, ends its turn and is woken by a failing job.
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { eventually, ROOT } from "../support/fixture.js";
import { test, write } from "./fixture.js";
import { scriptedModel } from "./scripted-model.js";

const CODEX = join(ROOT, "node_modules/@openai/codex/bin/codex.js");
const mcp = (name, input) => ({ namespace: "mcp__termcue", name, input });

/** Its settings are in a folder of their own, which a wake has to find too. Its daemon ends with the terminal's keeper. */
async function setUp(place, install, model) {
  vi.stubEnv("CODEX_HOME", join(place.root, "codex"));
  write(
    join(place.root, "codex/config.toml"),
    `model = "scripted"
model_provider = "loopback"
model_providers.loopback = { name = "loopback", base_url = "${model.url}", wire_api = "responses" }
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false, shell_snapshot = false }
projects."${place.dir}".trust_level = "trusted"
`,
  );
  expect(await install("codex", "--yes")).toMatchObject({ status: 0 });
  const allow = 'default_tools_approval_mode = "approve"\nrequired = true\nstartup_timeout_sec = 100\n';
  write(join(place.root, "codex/config.toml"), allow, { flag: "a" });
  execFileSync("mkfifo", [join(place.dir, "gate")]);
}

const job = (place) => mcp("run", { cwd: place.dir, name: "job", command: "cat gate; exit 3", notify: true });

test("Codex ends its turn, and a failing job wakes it", async ({ place, install, onTestFinished }) => {
  const model = await scriptedModel([job(place), undefined, mcp("wait", { name: "job" })]);
  onTestFinished(model.close);
  await setUp(place, install, model);
  const codex = await (await place.connect()).open("codex", [process.execPath, CODEX, "Go."]);
  await codex.expect("The script has ended.", { timeoutMs: 40_000 });
  expect(model.results()[0]).toContain("will wake you");

  await writeFile(join(place.dir, "gate"), "the program's own words\n");
  await eventually(() => expect(model.requests).toHaveLength(4));
  const woken = model.requests[2].input;
  expect(woken.at(-1).content[0].text).toMatch(/"job".*exit 3/);
  expect(JSON.stringify(woken)).not.toContain("own words");
  expect(model.results()[1]).toContain("the program's own words");
});

test("codex exec ends with its turn, and is told that it cannot be woken", async ({
  place,
  install,
  onTestFinished,
}) => {
  const model = await scriptedModel([job(place)]);
  onTestFinished(model.close);
  await setUp(place, install, model);
  const terminals = await place.connect();
  await terminals.run([process.execPath, CODEX, "exec", "--skip-git-repo-check", "Go."], { exit: true });
  expect(model.results()[0]).toContain("cannot be woken");
});
