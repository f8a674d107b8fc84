/** Throws unless two long texts are equal, and shows only where they part. */
export function assertSameText(actual, expected, what) {
  if (actual === expected) return;
  let at = 0;
  while (actual[at] === expected[at]) at++;
  const near = (text) => JSON.stringify(text.slice(Math.max(0, at - 40), at + 60));
  const lengths = `${actual.length} characters for ${expected.length}`;
  throw new Error(`${what} is wrong from character ${at} (${lengths}): ${near(actual)} for ${near(expected)}`);
}

/** Output as it leaves a terminal, which puts a carriage return before each line feed. */
export const throughTerminal = (text) => text.replaceAll("\n", "\r\n");
