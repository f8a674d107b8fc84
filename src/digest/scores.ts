// How much a reader needs each line of an output that is too long to give whole. A score of 1 is an error.
import { COMMON, continues, isBlank, isCommon, type Line } from "./lines.js";
import { commonnessOf, MAX_ALIKE, type ShapeCount, type Statistics } from "./statistics.js";
import { SEVERITY } from "./trouble.js";

/** How many lines are worth a closer look, and how much around each. */
const MAX_SEEDS = 80;
const REACH = { before: 30, after: 40 };

const BY_SEVERITY = { [SEVERITY.error]: 1, [SEVERITY.problem]: 0.55, [SEVERITY.warning]: 0.3 };
/** Of a line that is only rare, if there are no more than a few of those. */
const RARE = { score: 0.5, few: 12 };
/** What each further line away from a seed keeps of its score. */
const DECAY = {
  before: 0.72,
  beforeLastError: 0.93,
  after: 0.84,
  continuation: 0.95,
  routine: 0.45,
  repeated: 0.7,
  heading: 0.75,
};

/** A shape that is more common than this is routine, even where it begins with trouble. */
const REPORT_LINES = 500;
/** A line with this score is nearly always shown. */
const LIKELY = 0.4;

/** A line that is worth showing in itself. Its neighbours get a share of its score. */
export interface Seed {
  index: number;
  score: number;
  /** It says what no better seed says. */
  distinctError?: boolean;
  /** It has the shape of an earlier error, whose neighbours stand for its own. */
  bare?: boolean;
  /** The last error often says only that something failed, after lines that say what. */
  last?: boolean;
}

/** The best first. */
export function findSeeds({ shapes, lines }: Statistics, failed: boolean): Seed[] {
  const all = [...shapes.values()];
  const isRare = ({ count, outline }: ShapeCount): boolean => commonnessOf(count, outline) < COMMON;
  const rareScore = RARE.score * Math.min(1, RARE.few / all.filter(isRare).length) ** 0.5;
  const errors = all.filter(({ severity }) => severity === SEVERITY.error);
  const lastError = errors.reduce((last, shape) => Math.max(last, shape.last), -1);
  /** How many shapes have had their turn with each message. */
  const turns = new Map<ShapeCount["message"], number>();

  const seeds = all.flatMap((shape): Seed[] => {
    const { first: index, last, severity, message, count, places = [] } = shape;
    const lateness = 0.6 + 0.4 * ((last + 1) / lines) ** 2;
    if (!message) return isRare(shape) ? [{ index, score: rareScore * lateness }] : [];
    const turn = turns.get(message) ?? 0;
    turns.set(message, turn + 1);
    if (severity === SEVERITY.warning && turn > 0) return [];
    // What a run says over and over, and survives, is seldom what ended it.
    const noise = severity === SEVERITY.error || message.count < MAX_ALIKE ? 1 : 0.6;
    const score =
      (BY_SEVERITY[severity as keyof typeof BY_SEVERITY] * lateness * noise) / (turn === 0 ? 1 : 1.75 + turn / 4);
    const distinctError = severity === SEVERITY.error && turn === 0;
    const alike = count <= MAX_ALIKE ? places.slice(1) : [];
    return [{ index, score, distinctError }, ...alike.map((index) => ({ index, score: score * 0.3, bare: true }))];
  });
  const ends: Seed[] = [
    { index: lines - 1, score: 0.45 },
    { index: 0, score: 0.21, bare: true },
  ];
  // Later errors often follow from the first.
  if (errors[0]) ends.push({ index: errors[0].first, score: 0.8, distinctError: true });
  if (failed && lastError >= 0) ends.push({ index: lastError, score: 1.01, last: true });
  seeds.sort((a, b) => b.score - a.score);
  return [...ends, ...seeds.slice(0, MAX_SEEDS)].sort((a, b) => b.score - a.score);
}

/** The lines that could get a score, in order. */
export function linesAround(seeds: Seed[], lineCount: number): number[] {
  const wanted = new Set<number>();
  for (const { index } of seeds) {
    const end = Math.min(lineCount - 1, index + REACH.after);
    for (let at = Math.max(0, index - REACH.before); at <= end; at++) wanted.add(at);
  }
  return [...wanted].sort((a, b) => a - b);
}

/** Apart from its heading, scores only fall away from a seed, so lines that are taken best first make unbroken blocks. */
export function spreadScores(seeds: Seed[], lines: Map<number, Line>): Map<number, number> {
  const scores = new Map<number, number>();
  /** The texts, shapes and messages that a better seed is likely to bring, each with the line that has it. */
  const told = new Map<unknown, number>();
  const keysOf = ({ body, shape }: Line): unknown[] => [body, shape?.message ?? shape ?? body];
  const isTold = (key: unknown, { index }: Line): boolean => (told.get(key) ?? index) !== index;
  for (const seed of seeds) {
    const origin = lines.get(seed.index);
    if (!origin || (isTold(origin.body, origin) && !seed.last)) continue;
    const reached: [Line, number][] = [[origin, seed.score]];
    for (const step of seed.bare ? [] : [-1, 1]) {
      let score = seed.score;
      for (let line = lines.get(seed.index + step); line && score > 0.05; line = lines.get(line.index + step)) {
        const next = line;
        const repeats = !isBlank(line) && keysOf(line).some((key) => isTold(key, next));
        score *= decayAt(line, origin, seed) * (repeats ? DECAY.repeated : 1);
        reached.push([line, score]);
      }
    }
    const heading = origin.severity >= SEVERITY.warning && !seed.bare ? headingOf(origin, lines) : undefined;
    if (heading) reached.push([heading, seed.score * DECAY.heading]);
    for (const [line, score] of reached) {
      scores.set(line.index, Math.max(score, scores.get(line.index) ?? 0));
      for (const key of score >= LIKELY || line === origin ? keysOf(line) : [])
        if (!told.has(key)) told.set(key, line.index);
    }
  }
  return scores;
}

/** The nearest line above an indented one that is indented less, such as the name of its file or its test. */
function headingOf(origin: Line, lines: Map<number, Line>): Line | undefined {
  const indentOf = ({ body }: Line): number => body.search(/\S/);
  for (let line = lines.get(origin.index - 1); line && indentOf(origin) > 0; line = lines.get(line.index - 1))
    if (!isBlank(line) && indentOf(line) < indentOf(origin)) return line;
  return undefined;
}

function decayAt(line: Line, origin: Line, seed: Seed): number {
  if (isBlank(line)) return DECAY.continuation;
  const after = line.index > origin.index;
  const { first = line.index, count = 1, message, outline } = line.shape ?? {};
  // The next of a row of like messages begins a block that says nothing new.
  if (message && message === origin.shape?.message) return DECAY.routine / 2;
  if (message?.first === line.index && line.severity >= SEVERITY.problem) return DECAY.continuation;
  const inReport = origin.severity >= SEVERITY.warning && continues(line);
  // Lines that are common only from here on came with the trouble, as a stack's frames do.
  const begunAt = count > 1 ? first : (outline?.first ?? 0);
  const isNew =
    line.commonness <= REPORT_LINES &&
    (inReport ? begunAt >= origin.index - REACH.before : count > 1 && first === line.index);
  if (isCommon(line) && line.severity < SEVERITY.problem && !isNew) return inReport ? DECAY.repeated : DECAY.routine;
  if (after) return inReport ? DECAY.continuation : DECAY.after;
  if (seed.last || origin.severity === SEVERITY.none) return DECAY.beforeLastError;
  return inReport && !continues(origin) ? DECAY.after : DECAY.before;
}
