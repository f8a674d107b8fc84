// The last release, built from its own commit, so that upgrade tests start from the code that users really have.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execute, ROOT } from "./fixture.js";
import { installFrom } from "./install-copy.js";

export const RELEASE = { version: "0.3.0", commit: "0842a827a93b7536790277abf88bf5064c534a64" };

const CACHE = join(ROOT, "node_modules/.cache", `termcue-${RELEASE.commit}`);
/** A test has an empty HOME, and in a container the checkout may belong to another user. */
const GIT = ["-c", "safe.directory=*", "-C", ROOT];

/** Installs the release in the test's folder. The first call builds it, which needs the repository's history. */
export async function installRelease(place, needs) {
  if (!existsSync(CACHE)) {
    const git = needs("git");
    const { status } = await execute(git, [...GIT, "cat-file", "-e", RELEASE.commit]);
    needs.that(status === 0, `the git history back to termcue ${RELEASE.version}`);
    build(git);
  }
  return installFrom(CACHE, place, RELEASE.version);
}

/** Builds with the release's own script and this checkout's node_modules, so that nothing is downloaded. */
function build(git) {
  const source = mkdtempSync(join(tmpdir(), "termcue-release-"));
  mkdirSync(dirname(CACHE), { recursive: true });
  const draft = mkdtempSync(`${CACHE}-`);
  const run = (program, ...args) => execFileSync(program, args, { cwd: source });
  try {
    run(git, ...GIT, "archive", "--output", join(source, "source.tar"), RELEASE.commit);
    run("tar", "-xf", "source.tar");
    symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
    run(process.execPath, "scripts/build.mjs");
    // The package does not export its viewer, which is how a person arranges panes.
    run(
      join(ROOT, "node_modules/.bin/esbuild"),
      "src/viewer/viewer.ts",
      "--bundle",
      "--platform=node",
      "--format=esm",
      "--packages=external",
      "--log-level=warning",
      `--define:TERMCUE_VERSION="${RELEASE.version}"`,
      "--outfile=dist/viewer.js",
    );
    for (const name of ["dist", "package.json"]) cpSync(join(source, name), join(draft, name), { recursive: true });
    renameSync(draft, CACHE);
  } catch (error) {
    // Another run of the tests may have finished the same build first.
    if (!existsSync(CACHE)) throw error;
  } finally {
    for (const folder of [source, draft]) rmSync(folder, { recursive: true, force: true });
  }
}
