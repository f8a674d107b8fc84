/** Makes any text one word of a POSIX shell line. */
export function shellQuote(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** For the text after a shell's -c, which it would take for options if it began with a dash or a plus. */
export function notAnOption(command: string): string {
  return command.replace(/^[-+]/, " $&");
}
