/** Text to replace with asterisks in a terminal's output. */
export type Secret = string;
