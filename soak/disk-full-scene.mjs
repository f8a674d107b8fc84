// Fills and frees the disk that holds the state folder, as often as its argument says, and prints its rows as JSON.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { execute, inPlace } from "../bench/harness/place.mjs";
import { multiply, openPython } from "../bench/harness/python.mjs";
import { assertSameText } from "../bench/harness/same-text.mjs";
import { counted } from "./counting.mjs";
import { isRunning } from "./processes.mjs";

const DISK_BYTES = 16 * 2 ** 20;
/** More than termcue keeps in memory for a full disk, so that some output is really lost. */
const LINES = 300_000;
/** Long enough for the engine to try to save its records. */
const FULL_MS = 2500;

const rounds = Number(process.argv[2]);

async function scene(place) {
  mkdirSync(place.stateDir);
  await execute("mount", ["-t", "tmpfs", "-o", `size=${DISK_BYTES},mode=700`, "tmpfs", place.stateDir]);
  place.defer(() => execute("umount", ["--lazy", place.stateDir]));
  const terminals = await place.connect();
  const python = await openPython(terminals);
  const shell = await terminals.open("shell");
  await shell.wait();
  const pids = (await terminals.list()).map(({ pid }) => pid);
  const filler = join(place.stateDir, "filler");

  for (let round = 1; round <= rounds; round++) {
    assert.throws(() => writeFileSync(filler, Buffer.alloc(DISK_BYTES)), { code: "ENOSPC" });
    const full = await shell.run(`seq ${LINES}; (exit 3)`);
    assert.deepEqual([full.cue, full.exitCode], ["done", 3]);
    assert.ok(full.output.endsWith(`\n${LINES - 1}\n${LINES}`), "The reply lacks the newest output");
    assert.match(full.logIncomplete ?? "", /disk/);
    await assert.rejects(terminals.open("refused", ["cat"]), { code: "stateFolderUnusable", message: /full/ });
    await delay(FULL_MS);
    if (round % 2 === 1) process.kill((await place.status()).enginePid, "SIGKILL");
    await multiply(python, round);
    assert.equal((await shell.run(`echo full ${round}`)).output, `full ${round}`);

    rmSync(filler);
    assert.equal((await shell.run(`echo free ${round}`)).output, `free ${round}`);
    for (const path of Object.values(shell.logs)) {
      const log = readFileSync(path, "utf8");
      assert.match(log, new RegExp(`free ${round}\r?\n[^\n]*$`), `${path} did not resume`);
      assert.equal(log.match(/bytes of output are missing/g)?.length, round, `${path} must mark each gap`);
    }
    const fresh = await terminals.run("seq 1000");
    assert.equal(fresh.logIncomplete, undefined);
    assertSameText(readFileSync(fresh.log, "utf8"), counted(1000), "A new terminal's log");
    assert.ok(pids.every(isRunning), "A program ended");
  }

  // An exit status that the full disk refused must reach it later, or it would be lost with the keeper.
  assert.throws(() => writeFileSync(filler, Buffer.alloc(DISK_BYTES)), { code: "ENOSPC" });
  await python.send("exit(7)");
  await delay(FULL_MS);
  rmSync(filler);
  await place.stop();
  assert.equal((await (await terminals.get("python")).info()).exitCode, 7);

  return [
    {
      what: `Disk full ${rounds} times, with engine kills, on a 16 MiB tmpfs`,
      measured: "programs answered; replies named the full disk; new terminals were refused with the cause",
      target: "programs live on; replies say that the log is incomplete",
      met: true,
    },
    {
      measured: "logs resumed and marked each gap; new terminals started; an exit status was saved",
      target: "recovers with space",
      met: true,
    },
  ];
}

console.log(JSON.stringify(await inPlace(scene)));
