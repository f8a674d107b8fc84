// A small terminal program to test: it asks two questions, and checks the first answer.
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline/promises";

const terminal = createInterface({ input: process.stdin, output: process.stdout });
let name = await terminal.question("Project name: ");
while (!/^[a-z-]+$/.test(name)) {
  console.log("Use lowercase letters and dashes.");
  name = await terminal.question("Project name: ");
}
const confirmed = (await terminal.question(`Create ${name}.json? (y/n) `)) === "y";
terminal.close();
if (confirmed) writeFileSync(`${name}.json`, "{}\n");
console.log(confirmed ? `Created ${name}.json` : "Cancelled");
process.exitCode = confirmed ? 0 : 1;
