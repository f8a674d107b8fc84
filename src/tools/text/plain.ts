import { oneLine } from "../../protocol/one-line.js";
import type { TerminalInfo } from "../../protocol/types.js";

export { oneLine };

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const maskedFact = (masked: number | undefined): string | undefined =>
  masked === undefined ? undefined : `${count(masked, "secret")} masked with asterisks`;

/** A reply's last line, or nothing if there is nothing to say. */
export function note(...facts: (string | undefined | false)[]): string | undefined {
  return facts.some(Boolean) ? `[${facts.filter(Boolean).join("; ")}]` : undefined;
}

export const exited = ({ signal, exitCode }: Partial<TerminalInfo> = {}): string =>
  `exited (${signal ?? exitCode ?? "status unknown"})`;

export function duration(ms: number): string {
  const units: [number, string][] = [
    [86_400_000, "d"],
    [3_600_000, "h"],
    [60_000, "m"],
    [1000, "s"],
  ];
  const [size, unit] = units.find(([size]) => ms >= (size === 1000 ? size : 2 * size)) ?? [1, "ms"];
  return `${Math.round(ms / size)}${unit}`;
}

export function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export const lines = (...parts: (string | undefined | false)[]): string => parts.filter(Boolean).join("\n");

/** Names a log so that nobody looks for it on the wrong machine. */
export const logPlace = (log: string, via: string | undefined): string =>
  `${oneLine(log, 400)}${via ? " on the other machine" : ""}`;
