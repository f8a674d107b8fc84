import { readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

const { version } = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));

export default defineConfig({
  define: { TERMCUE_VERSION: JSON.stringify(version) },
  test: {
    include: ["test/**/*.test.ts"],
    // Generous, since no test measures time: a limit only ends one that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 4,
    unstubEnvs: true,
  },
});
