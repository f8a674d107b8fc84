import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { test as base, eventually, execute, ROOT } from "../support/fixture.js";
import { scriptedModel } from "./model.js";

export const NODE = join(ROOT, "test/pi/node/node_modules/.bin/node");
export const PI = join(ROOT, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");

/** Real Pi, offline, with this package installed from its folder and a scripted model. */
export const piFixtures = {
  pi: async ({ place, needs }, use) => {
    needs.that(existsSync(NODE), "Node 22, which `npm test` installs");
    const model = await scriptedModel();
    const folder = join(place.home, ".pi/agent");
    const put = (name, value) => {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), typeof value === "string" ? value : JSON.stringify(value));
    };
    const defaults = { defaultProvider: "script", defaultModel: "script", quietStartup: true, theme: "dark" };
    const configure = (more = {}) => put("settings.json", { ...defaults, packages: [ROOT], ...more });
    const provider = { baseUrl: model.url, api: "openai-completions", apiKey: "none", models: [{ id: "script" }] };
    put("models.json", { providers: { script: provider } });
    configure();
    const env = { PI_OFFLINE: "1", PI_TELEMETRY: "0", PI_CODING_AGENT_DIR: folder, SHELL: "/bin/bash" };
    const run = (args, more) =>
      execute(NODE, [PI, ...args], { cwd: place.dir, env: { ...process.env, ...env, ...more } });

    await use({
      model,
      folder,
      env,
      put,
      configure,
      run,
      /** Runs the steps in print mode, and gives the tools' results as the model got them. */
      async print(...steps) {
        model.script.push(...steps);
        expect(await run(["-p", "go"])).toMatchObject({ status: 0, stderr: "" });
        return model.results();
      },
      /** The interactive interface, in a terminal of another termcue than the one that Pi uses, unless `inPane`. */
      async open({ cols = 80, rows = 24, args = [], inPane = false, under = [] } = {}) {
        const stateDir = inPane ? place.stateDir : join(place.root, "driver");
        const driver = await place.connect({ stateDir });
        const terminal = await driver.open("pi", [...under, NODE, PI, ...args], { cols, rows, env });
        const text = () => terminal.screen();
        const shows = (wanted) => eventually(async () => expect(await text()).toMatch(wanted));
        const lacks = (unwanted) => eventually(async () => expect(await text()).not.toMatch(unwanted));
        const cli = (...words) => place.cli(words, { env: { TERMCUE_HOME: stateDir } });
        // Pi moves all the time, so nothing waits for its cue.
        const press = (...keys) => cli("press", "pi", "--timeout", "0", ...keys);
        const say = async (line, ...steps) => {
          model.script.push(...steps);
          await cli("send", "pi", "--timeout", "0", line);
        };
        await shows(/script/);
        // Pi takes no prompt until its extensions have started, and only then does their command answer.
        await eventually(async () => {
          if (!(await text()).includes("is now"))
            await press("ctrl+u").then(() => say("/termcue defaultLoginShell true"));
          expect(await text()).toContain("is now");
        });
        const click = (...where) => cli("click", "pi", "--timeout", "0", ...where);
        return { terminal, text, shows, lacks, press, say, click, cli };
      },
    });
    model.close();
  },
};

export const test = base.extend(piFixtures);
