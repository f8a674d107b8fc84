#!/usr/bin/env node
// bin.cjs, keeper.cjs and engine.cjs are all this file. Each runs the bundle of its name with V8's code cache.
//
// A process is one CommonJS bundle because loading many ES modules would double the time of a call. Compiling that
// bundle is then the largest part of what termcue adds to Node's start, and Node has a cache of its own only from
// version 22. On Node 20 this one takes a call from 37 to 32 ms, and the first call, which starts three processes,
// from 159 to 124 ms.
import { accessSync, constants, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

/** V8 compiles a function when it is first called, so the first few runs each add what they used. */
const LEARNING_RUNS = 8;
/** A process that stays has started up and served its first call by then. */
const LEARNED_MS = 1000;

const bundle = `${import.meta.filename.slice(0, -".cjs".length)}.bundle.cjs`;
/**
 * The cache lies beside the bundle, so that only someone who could change the code can change it. In the state folder,
 * a sandboxed caller could plant code for a caller outside the sandbox.
 */
const cache = `${bundle}.${process.version}-${process.arch}.v8cache`;
/** V8 checks only the length of the source. */
const stamp = Buffer.from(`${statSync(bundle).ctimeMs}\n`);

/** The file holds the stamp, one byte that counts the runs, and V8's data. */
function readCache(): { runs: number; cachedData?: Buffer } {
  try {
    const file = readFileSync(cache);
    if (stamp.equals(file.subarray(0, stamp.length)))
      return { runs: file[stamp.length] ?? 0, cachedData: file.subarray(stamp.length + 1) };
  } catch {
    // There is none yet.
  }
  return { runs: 0 };
}

function writeCache(runs: number): void {
  const draft = `${bundle}.${process.pid}.v8cache`;
  try {
    accessSync(import.meta.dirname, constants.W_OK);
    try {
      // V8 trusts the body of its data, so a crash must leave the file whole or not at all.
      const data = Buffer.concat([stamp, Buffer.of(runs), script.createCachedData()]);
      writeFileSync(draft, data, { mode: 0o644, flush: true });
      renameSync(draft, cache);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // A read-only installation or a full disk only costs the time.
  }
}

const setFlag = (flag: string): void => process.getBuiltinModule("node:v8").setFlagsFromString(flag);
// The keeper and the engine start with this flag to save memory, and the heap has taken its size from it by now. While
// any V8 flag is set, Node compiles its own modules anew. Clearing it takes the first call from 134 to 124 ms.
if (process.execArgv.some((flag) => flag.startsWith("--max-semi-space-size="))) setFlag("--max-semi-space-size=0");

const { runs, cachedData } = readCache();
const script = new Script(readFileSync(bundle, "utf8"), { filename: bundle, cachedData });
const learned = script.cachedDataRejected ? 0 : runs;
if (learned < LEARNING_RUNS) {
  const save = (): void => {
    process.off("exit", save);
    writeCache(learned + 1);
  };
  process.on("exit", save);
  setTimeout(save, LEARNED_MS).unref();
}
// Node 20 has no middle tier, and would optimize a turn's many small functions only after thousands of turns. Over
// 2,000 library turns, this flag takes the median from 0.68 to 0.55 ms, though the first 200 each take 0.2 ms longer.
// Later versions lack the flag. It is set after the cache is saved, since V8 refuses one made under other flags.
if (process.version.startsWith("v20.")) setTimeout(() => setFlag("--interrupt-budget=10000"), LEARNED_MS).unref();
// A script has no import() of its own.
script.runInThisContext()(require, import.meta.filename, import.meta.dirname, (path: string) => import(path));
