// Says the same in fewer tokens, and says that it does.
import { Recent } from "./recent.js";

/** Puts one line and a count for each run of identical lines, where that is shorter. */
export function fold(lines: string[]): string {
  const parts: string[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const line = lines[start] as string;
    while (lines[end] === line) end++;
    const count = end - start;
    const note = line === "" ? `[${count} empty lines]` : `${line}\n[the line above ${count} times in all]`;
    parts.push(count > 2 && note.length < count * (line.length + 1) ? note : lines.slice(start, end).join("\n"));
  }
  return parts.join("\n");
}

/** Puts a count for a long rule or bar of line-drawing characters, each of which can cost several tokens. */
export function shortenRules(text: string): string {
  return text.replace(/([\u23af\u2500-\u259f])\1{15,}/g, (run, character) => `${character}[×${run.length}]`);
}

/** The rows of each screen as one connection last saw them. */
export class SeenScreens extends Recent<string[]> {}

/** The whole screen, or its changed rows with their numbers if that is shorter. */
export function screenOrChanges(rows: string[], before: string[] | undefined): { text: string; fact?: string } {
  const whole = fold(rows);
  if (!before) return { text: whole };
  const changes = Array.from({ length: Math.max(rows.length, before.length) }, (_, row) =>
    (rows[row] ?? "") === (before[row] ?? "") ? "" : `${row + 1}|${rows[row] ?? ""}`,
  );
  const move = bestMove(rows, before, changes);
  if (move) changes.fill("", move.start, move.end)[move.start] = move.note;
  const text = changes.filter(Boolean).join("\n");
  const fact = text === "" ? "screen unchanged" : "changed rows only";
  return text.length + fact.length < whole.length ? { text, fact } : { text: whole };
}

interface Move {
  start: number;
  end: number;
  note: string;
}

/** The block of scrolled rows for which a note saves the most of `changes`, if any saves something. */
function bestMove(rows: string[], before: string[], changes: string[]): Move | undefined {
  let best: Move | undefined;
  let mostSaved = 0;
  for (let shift = 1 - before.length; shift < rows.length; shift++) {
    for (let start = 0, end = 0; start < rows.length; start = ++end) {
      let replaced = 0;
      while (end < rows.length && rows[end] === before[end - shift]) replaced += changes[end++]?.length ?? 0;
      if (replaced <= mostSaved) continue;
      const note = `[rows ${start + 1}-${end} are the last screen's rows ${start - shift + 1}-${end - shift}]`;
      if (replaced - note.length > mostSaved) [best, mostSaved] = [{ start, end, note }, replaced - note.length];
    }
  }
  return best;
}
