import { createInterface } from "node:readline/promises";
import { setTimeout as work } from "node:timers/promises";
import { oraPromise } from "ora";

await oraPromise(work(900), { text: "Building", successText: "Built" });
const lines = createInterface({ input: process.stdin, output: process.stdout });
await lines.question("Deploy? ");
lines.close();
await oraPromise(work(900), { text: "Deploying", successText: "Deployed", spinner: "line" });
