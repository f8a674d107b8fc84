// npm run soak -- [--scale 0.1] [NAME...]. Linux only: it reads /proc, and mounts a file system in a namespace.
import { runSuite } from "../bench/harness/suite.mjs";
import { churn } from "./churn.mjs";
import { diskFull } from "./disk-full.mjs";
import { engineKills } from "./engine-kills.mjs";
import { exits } from "./exits.mjs";
import { flood } from "./flood.mjs";

const { missed } = await runSuite({
  command: "npm run soak",
  jobs: {
    exits,
    "engine-kills": engineKills,
    flood: flood(false),
    "pipe-flood": flood(true),
    churn,
    "disk-full": diskFull,
  },
  columns: { what: "Test", measured: "Measured", target: "Target" },
});
process.exitCode = missed ? 1 : 0;
