// Runs each property test for a while on fresh cases: npm run fuzz -- [SECONDS_EACH] [SEED]
import { randomInt } from "node:crypto";
import { startVitest } from "vitest/node";

const [seconds = "35", seed = String(randomInt(2 ** 31))] = process.argv.slice(2);
console.log(`Seed ${seed}. To repeat this run: npm run fuzz -- ${seconds} ${seed}`);
const env = { TERMCUE_TEST_SEED: seed, TERMCUE_TEST_FUZZ_MS: String(seconds * 1000) };
await startVitest("test", ["test/screen/", "test/units/"], { run: true, env });
