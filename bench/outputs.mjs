// The kinds of bulk output. `piece(n)` is the nth line or frame, and `plain(text)` what the plain log must make of the
// whole. Full-screen output has no such text, and is checked by its screen alone.
import { stripVTControlCharacters } from "node:util";

const WORDS = ["parser", "net", "storage", "render", "scheduler", "io", "compression", "auth", "index", "ui", "query"];
const PHRASES = ["编译完成", "Größe geprüft", "テスト成功", "ошибок нет", "✅ passed", "→ 빌드", "σφάλμα", "🚀"];

/** The same choice on every run, in no short cycle. */
const pick = (list, n) => list[(Math.imul(n, 0x9e3779b1) >>> 12) % list.length];
const file = (n) => `src/${pick(WORDS, n)}/${pick(WORDS, n * 3)}_${n % 977}`;
const sgr = (code, text) => `\x1b[${code}m${text}\x1b[0m`;

function progressBar(n) {
  const bar = "#".repeat(n % 51).padEnd(50, "-");
  return `\r[${bar}] ${String(n).padStart(8)} blocks, ${String(n % 997).padStart(3)} MB/s`;
}

function frame(n) {
  const row = (_, index) => {
    const at = n * 40 + index;
    const cpu = sgr(31 + (at % 6), `${((at * 37) % 1000) / 10}%`.padStart(6));
    return `\x1b[${index + 1};1H${String(at % 32768).padStart(6)} ${cpu} ${"|".repeat(at % 30).padEnd(30)} ${file(at)}\x1b[K`;
  };
  return (n === 0 ? "\x1b[?1049h" : "") + Array.from({ length: 39 }, row).join("");
}

export const OUTPUTS = {
  "build-log": {
    title: "a build log",
    piece: (n) => `[${n}/250000] cc -O2 -Wall -c ${file(n)}.c -o ${file(n)}.o\n`,
    plain: stripVTControlCharacters,
  },
  colour: {
    title: "coloured text",
    piece: (n) =>
      `${sgr("1;32", "PASS")} ${sgr(`38;5;${n % 256}`, `${file(n)}.test.js`)} ${sgr(2, `(${n % 89} ms)`)}\n`,
    plain: stripVTControlCharacters,
  },
  unicode: {
    title: "Unicode",
    piece: (n) => `${n} ${[1, 2, 3, 5, 7].map((step) => pick(PHRASES, n * step)).join(" ")}\n`,
    plain: stripVTControlCharacters,
  },
  "short-lines": { title: "short lines", piece: (n) => `${n}\n`, plain: stripVTControlCharacters },
  "progress-bar": {
    title: "a progress bar",
    piece: progressBar,
    plain: (text) => text.slice(text.lastIndexOf("\r") + 1),
  },
  redraws: { title: "full-screen redraws", piece: frame, target: 1.3 },
};

/** Whole pieces, of at least that many bytes together. */
export function generate({ piece }, bytes) {
  const pieces = [];
  for (let total = 0; total < bytes; total += Buffer.byteLength(pieces.at(-1))) pieces.push(piece(pieces.length));
  return pieces.join("");
}
