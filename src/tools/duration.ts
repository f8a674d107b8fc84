import ms, { type StringValue } from "ms";
import { quote, TermcueError } from "../protocol/errors.js";

/** A number alone is milliseconds. */
export function millisecondsOf(text: string, label: string): number {
  const value: number | undefined = text ? ms(text as StringValue) : undefined;
  if (value !== undefined && value >= 0) return Math.round(value);
  throw new TermcueError(
    "invalidRequest",
    `${label} takes a number of milliseconds or a time such as 5s or 2m, not ${quote(text)}.`,
  );
}
