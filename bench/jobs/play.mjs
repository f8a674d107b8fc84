import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import getPort from "get-port";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

const PROGRAMS = fileURLToPath(new URL("../../node_modules/.bin", import.meta.url));
const MAX_CALLS_A_STEP = 8;

/** A folder and a HOME of the job's own, and none of the variables by which programs tell a CI or an agent. */
async function newFolder(place) {
  const home = mkdtempSync(join(place.dir, "h"));
  const dir = join(home, "work");
  mkdirSync(dir);
  const env = {
    HOME: home,
    PATH: PROGRAMS + delimiter + process.env.PATH,
    LANG: "C.UTF-8",
    PIP_CONFIG_FILE: "/dev/null",
  };
  // A login shell gets its PATH from the profile.
  writeFileSync(join(home, ".bash_profile"), 'PATH="$JOB_PATH"\n');
  return { dir, env: { ...env, JOB_PATH: env.PATH }, port: await getPort({ host: "127.0.0.1" }) };
}

/**
 * Plays a job through a driver, and throws unless every step's fact reached the caller. A driver has `act(step)` and
 * `again(step)`, which each make one call and give its `text` and the `exit` code that it tells of.
 */
export async function play(place, job, startDriver) {
  const folder = await newFolder(place);
  await job.prepare?.(folder);
  const transcript = [];
  const record = (call) => async (tool, args) => {
    const reply = await call(tool, args);
    transcript.push(`${tool} ${JSON.stringify(args)}`, reply);
    return reply;
  };
  const driver = await startDriver(place, folder, job, record);
  const steps = job.steps(folder);
  for (const step of steps) {
    await step.outside?.();
    let { text, exit } = await driver.act(step);
    const over = () => (step.sees?.test(text) ?? true) && (step.exits === undefined || exit !== undefined);
    for (let calls = 1; !over(); calls++) {
      assert(
        calls < MAX_CALLS_A_STEP,
        `${startDriver.name} never showed ${step.sees ?? "the exit"}:\n${transcript.join("\n")}`,
      );
      const more = await driver.again(step);
      [text, exit] = [`${text}\n${more.text}`, more.exit];
    }
    if (typeof step.exits === "number") assert.equal(exit, String(step.exits), transcript.join("\n"));
  }
  await job.check?.(folder);
  const tokens = transcript.reduce((sum, text) => sum + countTokens(text), 0);
  return { steps: steps.length, calls: transcript.length / 2, tokens, transcript };
}
