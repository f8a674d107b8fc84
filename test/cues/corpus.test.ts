import { describe, expect, vi } from "vitest";
import { test } from "../support/fixture.js";
import { findProgram } from "../support/programs.js";
import { debuggers } from "./corpus/debuggers.js";
import { decoys } from "./corpus/decoys.js";
import { logins } from "./corpus/logins.js";
import { questions } from "./corpus/questions.js";
import { psql, repls } from "./corpus/repls.js";
import { screens } from "./corpus/screens.js";
import { servers } from "./corpus/servers.js";
import { shells } from "./corpus/shells.js";
import { freePort, startLogins, withPostgres } from "./hosts.js";
import { play } from "./runner.js";

/** The programs mostly sleep, so several run side by side. */
const LANES = 5;
const RIGHT_GUESSES = 0.95;
/** With fewer, as when most programs are missing, one wrong guess would decide the share. */
const ENOUGH_GUESSES = 40;
/** The share may have to play every group by itself. */
const WHOLE_CORPUS_MS = 600_000;

/** The groups that need no server or user of their own. */
const GROUPS = {
  REPLs: () => repls,
  "termcue's own shell": () => shells,
  "editors, pagers and full screens": () => screens,
  "questions, prompt libraries and spinners": () => questions,
  "debuggers and servers": async () => [...debuggers(await freePort()), ...servers(await freePort())],
  "decoys and promptless reads": () => decoys.toReversed(),
};

describe.each(["kernel", "portable"])("the corpus on the %s tier", (tier) => {
  const states = [];
  const playedGroups = new Set();
  const tierTest = test.extend({
    corpus: async ({ place, needs }, use) => {
      needs.that(tier === "portable" || process.platform === "linux", "Linux");
      if (tier === "portable") vi.stubEnv("TERMCUE_PROBE", tier);
      const terminals = await place.connect();
      expect((await place.json(["status"])).tier).toBe(tier);
      const playInstalled = async (programs) => {
        const queue = programs.filter((program) => (program.needs ?? []).every(findProgram));
        const played = [];
        const lane = async () => {
          while (queue.length > 0) played.push(...(await play(terminals, tier, place.dir, queue.shift())));
        };
        await Promise.all(Array.from({ length: LANES }, lane));
        states.push(...played);
        expect(played.filter(({ faults }) => faults.length > 0)).toEqual([]);
      };
      const run = async (programs) => {
        await playInstalled(programs);
        for (const name of programs.flatMap((program) => program.needs ?? [])) needs(name);
      };
      await use({ terminals, playInstalled, run });
    },
  });

  for (const [group, programs] of Object.entries(GROUPS)) {
    tierTest(group, async ({ corpus }) => {
      playedGroups.add(group);
      await corpus.run(await programs());
    });
  }
  tierTest("psql", ({ corpus, needs }) =>
    withPostgres(corpus.terminals, needs, (folder) => corpus.run([psql(folder)])),
  );
  tierTest("ssh and sudo", async ({ corpus, needs, place }) =>
    corpus.run(logins(await startLogins(corpus.terminals, needs, place.root))),
  );

  tierTest("at least 95% of the guesses are right", { timeout: WHOLE_CORPUS_MS }, async ({ corpus, needs }) => {
    // A filter such as -t may have left out the tests above.
    for (const [group, programs] of Object.entries(GROUPS))
      if (!playedGroups.has(group)) await corpus.playInstalled(await programs());
    const guesses = states.filter(({ guessed, blind }) => guessed && !blind);
    needs.that(guesses.length >= ENOUGH_GUESSES, "more of the corpus's programs");
    const wrong = guesses.filter(({ verdict }) => verdict !== "right");
    const blind = states.filter((state) => state.blind);
    const names = (list) => list.map(({ name, verdict }) => `\n  ${verdict}: ${name}`).join("");
    console.log(
      `${tier}: ${new Set(states.map(({ name }) => name.split(":")[0])).size} programs, ${states.length} states,`,
      `${states.filter(({ evidence }) => evidence === "kernel").length} kernel cues,`,
      `${states.filter(({ evidence }) => evidence === "shell").length} shell cues,`,
      `${guesses.length - wrong.length} of ${guesses.length} guesses right${names(wrong)}`,
      `\ncounted apart: ${blind.length}${names(blind)}`,
    );
    expect(1 - wrong.length / guesses.length, JSON.stringify(wrong, null, 1)).toBeGreaterThanOrEqual(RIGHT_GUESSES);
  });
});
