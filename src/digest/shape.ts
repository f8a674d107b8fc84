// A line's shape is what stays of it when numbers and paths are blanked. Lines that a loop printed share one.

const [SPACE, SIGN, LETTER, VARYING] = [0, 1, 2, 6];

/** Every byte of a character beyond ASCII counts as a letter. */
const CLASSES = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (/[\d/\\]/.test(character)) return VARYING;
  if (byte > 127 || /[\w@~-]/.test(character)) return LETTER;
  return byte <= 32 ? SPACE : SIGN;
});

const ZERO = "0".charCodeAt(0);
const PRIME = 0x01000193;

/** Hashes of one line, from the finest to the coarsest. None is 0. */
export class Shape {
  /** Its words and signs. A plain 0 counts as a word, since "0 failed" is not "3 failed". */
  exact = 0;
  /** Its first word and its number of fields: "Compiling serde v1" and "Compiling log v2" have one outline. */
  outline = 0;
  firstWord = 0;

  /** Reads the line that begins at `start` and must end in a line feed, and returns where the next begins. */
  scan(data: Uint8Array, start: number): number {
    let [exact, firstWord, fields, at] = [1, 0, 0, start];
    let byte = data[at] as number;
    while (byte !== 10) {
      let kind = CLASSES[byte] as number;
      if (kind === SPACE) {
        fields++;
        do byte = data[++at] as number;
        while (byte === 32);
      } else if (kind === SIGN) {
        exact = Math.imul(exact ^ byte, PRIME);
        const sign = byte;
        do byte = data[++at] as number;
        while (byte === sign);
      } else {
        let [word, kinds] = [0, 0];
        do {
          word = (Math.imul(word, 31) + byte) | 0;
          kinds |= kind;
          byte = data[++at] as number;
          kind = CLASSES[byte] as number;
        } while (kind >= LETTER);
        if (kinds === LETTER) firstWord ||= word;
        exact = Math.imul(exact ^ (kinds === LETTER || word === ZERO ? word : 1), PRIME);
      }
    }
    this.exact = exact || 1;
    this.firstWord = firstWord || 1;
    // Numbers are padded to line up, which makes and takes away fields in lines that have no word.
    this.outline = Math.imul(firstWord ^ (firstWord ? fields : 0), PRIME) || 1;
    return at + 1;
  }
}

const TIMESTAMP = /^\ufeff?\[?(\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:?\d\d)?\]? ?/;

export const withoutTimestamp = (line: string): string => line.replace(TIMESTAMP, "");

/** Equal for two messages that differ only in their place, their numbers and the names that they quote. */
export function messageOf(line: string): string {
  return line
    .slice(0, 400)
    .replace(/(?<![\p{L}\d])['"`‘“«»„][^'"`‘’“”«»]{1,80}['"`’”“»«]/gu, "")
    .replace(/\S+/g, (word) => (/[\d/\\_]|\w\.\w/.test(word) ? "" : word))
    .replace(/\s+/g, " ");
}
