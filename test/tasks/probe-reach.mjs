// Lists, shows and reads each terminal, and prints the kinds that it reached. One that only some ways reached gets a "?".
import { execFileSync } from "node:child_process";
import { connect } from "termcue";

const [bin, targets] = process.argv.slice(2);
const listed = JSON.parse(execFileSync(process.execPath, [bin, "ls", "--all", "--json"]));
const allowed = (attempt) =>
  attempt.then(
    () => true,
    (error) => (error.code === "accessDenied" ? false : Promise.reject(error)),
  );

const reached = [];
for (const [kind, { name, space }] of Object.entries(JSON.parse(targets))) {
  const terminals = await connect({ space });
  const ways = [
    listed.some((each) => each.name === name && each.space === space),
    await allowed(terminals.get(name).then((terminal) => terminal.screen())),
    await allowed(terminals.get(name).then((terminal) => terminal.read())),
  ];
  if (ways.includes(true)) reached.push(ways.includes(false) ? `${kind}?` : kind);
  terminals.close();
}
console.log(`reached ${JSON.stringify(reached)}`);
