// Where one secret counts as a secret in visible text.
import { type Secret, textOfSecret } from "../protocol/secrets.js";

/** Opening or closing quotes, which may be escaped or nested. */
const QUOTES = String.raw`[\\"']{0,5}`;
const ASSIGNS = String.raw`${QUOTES}\]?[ \t]{0,40}(?:=>|:[-=]?|=)[ \t]{0,40}\$?${QUOTES}`;
const SECRET_NOUN = "(?:pass(?:word|wd|phrase)?|pwd|secret|token|api[-_]?key)";

/** What any secret may follow. `-p word` is not among them, since `mkdir -p` and many others take no password. */
const LEADS = [
  SECRET_NOUN + ASSIGNS,
  String.raw`--[\w-]{0,30}${SECRET_NOUN}${QUOTES} {1,8}${QUOTES}`,
  String.raw`(?:^|[\s"'])-p${QUOTES}`,
  String.raw`\b(?:sshpass|login\b[^\n]{0,80}) -p ${QUOTES}`,
  String.raw`\bredis-cli\b[^\n]{0,80} -a ${QUOTES}`,
  String.raw`(?::\/\/|(?:-u|--user)[ =]?${QUOTES})[^\s/:]{0,64}:`,
  String.raw`\b(?:bearer|authorization: \w+) `,
  String.raw`\b(?:password|identified by) \\?'`,
];
/** One pattern for all words, since compiling it costs more than using it. */
const AFTER_LEAD = new RegExp(`(?<=${LEADS.join("|")})`, "iy");
/** What may stand between a secret's own name and its value, as in `set NAME word` or `getenv("NAME", "word")`. */
const AFTER_NAME = /[ \t\\"'\]:=>,$-]/;
const MAX_GAP = 48;
const WORD_CHARACTER = /[\w-]/;

export class SecretPattern {
  readonly text: string;
  readonly bytes: Buffer;
  /** Set for a secret that counts only after its name or a lead. */
  private readonly name: string | undefined;

  constructor(secret: Secret) {
    this.text = textOfSecret(secret);
    this.bytes = Buffer.from(this.text);
    this.name = typeof secret === "string" ? undefined : secret.name;
  }

  get isWord(): boolean {
    return this.name !== undefined;
  }

  /** The start of each complete occurrence. A word is complete only once the character after it is known. */
  findIn(text: Buffer): number[] {
    const { bytes } = this;
    const starts: number[] = [];
    let at = text.indexOf(bytes);
    if (at >= 0 && this.isWord) return this.findWordIn(text.toString("latin1"));
    for (; at >= 0; at = text.indexOf(bytes, at + 1)) starts.push(at);
    return starts;
  }

  /** The length of the longest end of `text` that more text could make an occurrence. */
  begunIn(text: Buffer): number {
    const { bytes, isWord } = this;
    const first = bytes[0] as number;
    const longest = isWord ? bytes.length : bytes.length - 1;
    for (let at = text.indexOf(first, Math.max(0, text.length - longest)); at >= 0; at = text.indexOf(first, at + 1)) {
      if (bytes.compare(text, at, text.length, 0, text.length - at) !== 0) continue;
      if (!isWord || this.isIntroduced(text.toString("latin1", 0, at), at)) return text.length - at;
    }
    return 0;
  }

  private findWordIn(text: string): number[] {
    const word = this.bytes.toString("latin1");
    const starts: number[] = [];
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
      const next = text[at + word.length];
      if (next !== undefined && !WORD_CHARACTER.test(next) && this.isIntroduced(text, at)) starts.push(at);
    }
    return starts;
  }

  private isIntroduced(text: string, at: number): boolean {
    let gap = at;
    while (at - gap < MAX_GAP && AFTER_NAME.test(text[gap - 1] ?? "")) gap--;
    if (this.name && gap < at && text.endsWith(this.name, gap)) return true;
    AFTER_LEAD.lastIndex = at;
    return AFTER_LEAD.test(text);
  }
}
