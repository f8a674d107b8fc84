// Plays recordings through real terminals and compares the screens: node scripts/check-screens.mjs FOLDER
// FOLDER holds NAME.recording files and expected.json, which maps each NAME to { cols, rows, screen, disputed? }.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { connect } from "termcue";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node scripts/check-screens.mjs FOLDER");
  process.exit(2);
}
const cases = Object.entries(JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")));
const stateDir = mkdtempSync(join(tmpdir(), "termcue-screens-"));
const terminals = await connect({ stateDir });
const results = [];
try {
  for (const [name, { cols, rows, screen, disputed }] of cases) {
    const env = { RECORDING: resolve(folder, `${name}.recording`) };
    const terminal = await terminals.open(name, 'stty raw -echo; cat "$RECORDING"', { cols, rows, env, mask: false });
    const shown = (await terminal.waitForExit()).screen.split("\n");
    const wanted = screen.trimEnd().split("\n");
    const row = [...Array(rows).keys()].find((index) => (shown[index] ?? "") !== (wanted[index] ?? ""));
    results.push({ name, disputed: Boolean(disputed), row, shown: shown[row], wanted: wanted[row] });
  }
} finally {
  terminals.close();
  const bin = fileURLToPath(new URL("../dist/bin.cjs", import.meta.url));
  execFileSync(process.execPath, [bin, "stop", "--force"], { env: { ...process.env, TERMCUE_HOME: stateDir } });
  rmSync(stateDir, { recursive: true });
}

for (const disputed of [false, true]) {
  const group = results.filter((result) => result.disputed === disputed);
  const wrong = group.filter(({ row }) => row !== undefined);
  console.log(`${disputed ? "Disputed" : "Undisputed"}: ${group.length - wrong.length} of ${group.length} match`);
  for (const { name, row, shown = "", wanted = "" } of wrong) {
    console.log(`  ${name}, row ${row + 1}: ${JSON.stringify(shown)} instead of ${JSON.stringify(wanted)}`);
  }
  if (!disputed && (wrong.length > 0 || group.length === 0)) process.exitCode = 1;
}
