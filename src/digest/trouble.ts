// Signs that a line reports trouble. They are the words of human languages, and no tool's format.

/**
 * error: it announces one, as "error:" or "FAILED" does. problem: it speaks of a failure. warning: it announces one.
 * doubt: it says that something was not so, or was not done.
 */
export const SEVERITY = { none: 0, doubt: 1, warning: 2, problem: 3, error: 4 } as const;
export type Severity = (typeof SEVERITY)[keyof typeof SEVERITY];

const words = (...lines: string[]): string[] => lines.join(" ").split(" ");

/** Each begins a word. An underscore stands for a space. */
const FAILURES = words(
  "error err! fail fatal panic crash abort assertion exception traceback segfault segmentation killed critical",
  "fehler fehlgeschlagen erreur échec échoué erro fallo falló falha fallit fout błąd hiba virhe",
);
const PROBLEMS = words(
  "cannot can't could_not couldn't unable denied refused rejected forbidden unauthorized not_found no_such not_ok",
  "undefined_ref unresolved unexpected invalid illegal missing mismatch conflict timed_out timeout_of out_of_memory",
  "no_space overflow corrupt broken violat nothing_provides unmet unsatisf incompatible not_permitted core_dumped",
);
const WARNINGS = words("warn deprecat obsolete vulnerab avertissement aviso advertencia avviso attenzione");
/** These may stand anywhere: their scripts have no spaces, or no simple rule for capitals. */
const FAILURE_MARKS = words("✗ ✘ ✖ ✕ ❌ ⨯ шибка ШИБКА 错误 錯誤 失败 失敗 エラー 오류 실패");
const WARNING_MARKS = words("⚠ редупреждение 警告 경고");

const anyOf = (list: string[]): string => `(?:${list.join("|").replaceAll("_", " ")})`;
const ENDING = "(?:s|r|[dk]?e[ds]?|k?ing|ures?|t?ions?|ings|ung(?:en)?|ility|ilities|le|erence|ied|iable|rs|do|u|o|i)?";
/** A word that is part of a name, a path or an option, as in "thiserror", "src/error.rs" or "-Werror", says nothing. */
const alone = (list: string[]): string =>
  `(?<![\\p{L}\\d_/\\\\@-]|\\w\\.)${anyOf(list)}${ENDING}(?![\\p{L}\\d_/\\\\=-]|\\.\\w)`;

const FAILURE = new RegExp(`${alone(FAILURES)}|${anyOf(FAILURE_MARKS)}`, "giu");
const ERROR_CLASS = /[a-zA-Z](Error|Exception|Failure)(?![\w(/]|\.\w)(:|$)?/;
const PROBLEM = new RegExp(alone(PROBLEMS), "iu");
const WARNING = new RegExp(`${alone(WARNINGS)}|[a-z]Warning\\b|${anyOf(WARNING_MARKS)}`, "iu");
const DOUBT =
  /(?<![\w/.-])(not?|nothing|none|never|unknown|expected|todo|pending|(skip|ignor|retr[iy]|remov|delet|uninstall|downgrad|overwrit|flak)\p{L}*|fall(s|ing)? ?back)(?![\w/-])|n't\b/iu;

/** "0 errors", "failed: 0" and the like. */
const NONE_OF_THEM =
  /\b(0|no|without) (errors?|fail\w+|warnings?|vulnerabilities)\b|\b(errors?|fail\w*|warnings?|skipped)[:=]? ?0(?![\d.x])/gi;
/** Tests are often named after the errors that they provoke. */
const PASS = /^[\s\d[\]()/%]*([✓✔√]|PASS(ED)?\b|ok\b|--- PASS|\[ +OK +\])|\s(ok|OK|PASSED)(\s+[[(][^\])]*[\])])?$/;
const RESERVATION = /\b(skip|todo|pending|flak|retr[iy])|\d fail/i;

/** No sign is looked for past this, so that a huge line costs no more than a long one. */
const LOOKED_AT_CHARS = 2000;

export const isPass = (line: string): boolean => PASS.test(line.slice(0, LOOKED_AT_CHARS));

/** For a line without its timestamp. */
export function severityOf(line: string): Severity {
  const text = line.slice(0, LOOKED_AT_CHARS).replace(NONE_OF_THEM, "");
  if (isPass(line)) return RESERVATION.test(text) ? SEVERITY.doubt : SEVERITY.none;
  const failures = [...text.matchAll(FAILURE)];
  const errorClass = ERROR_CLASS.exec(text);
  const warning = WARNING.exec(text);
  const announced = failures.find((found) => announces(found, text)) ?? (errorClass?.[2] !== undefined && errorClass);
  // A warning may go on to mention an error, and the other way round.
  if (warning && announces(warning, text) && !(announced && announced.index < warning.index)) return SEVERITY.warning;
  if (announced) return SEVERITY.error;
  if (failures.length > 0 || errorClass || PROBLEM.test(text)) return SEVERITY.problem;
  if (warning) return SEVERITY.warning;
  return DOUBT.test(text) ? SEVERITY.doubt : SEVERITY.none;
}

/** The word is a label, a verdict or a count, and not just part of a sentence or of quoted code. */
function announces({ 0: word, index }: RegExpExecArray, text: string): boolean {
  const [before, after] = [text.slice(0, index), text.slice(index + word.length)];
  return (
    word === word.toUpperCase() ||
    /^( ?:(?!:)|[\][]| [A-Z]+\d+|")/.test(after) ||
    /\b[1-9]\d* (\p{L}+ )?$/u.test(before) ||
    (/^\W*$|\.\.\. ?$/.test(before) && /^( (?![=(])|\.?$)/.test(after))
  );
}

/** The last four bytes of a text, without regard to ASCII case. */
const roll = (key: number, byte: number): number => ((key << 5) | (byte & 31)) & 0xfffff;

const SUSPECT = new Uint8Array(1 << 17);
for (const sign of [FAILURES, PROBLEMS, WARNINGS, FAILURE_MARKS, WARNING_MARKS].flat()) {
  // A space and an underscore differ in the bits that count, and a capital É from a small one does not.
  const bytes = Buffer.from(sign.replaceAll("_", " "));
  const keys = bytes.length >= 4 ? [bytes.subarray(-4).reduce(roll, 0)] : [];
  for (let before = 0; bytes.length < 4 && before < 32; before++) keys.push(bytes.reduce(roll, before));
  for (const key of keys) SUSPECT[key >> 3] = (SUSPECT[key >> 3] as number) | (1 << (key & 7));
}

/** False only if the line is certainly less than a warning. It is many times quicker than `severityOf`. */
export function mayBeTrouble(data: Uint8Array, start: number, end: number): boolean {
  for (let at = start, key = 0; at < end; at++) {
    key = roll(key, data[at] as number);
    if ((SUSPECT[key >> 3] as number) & (1 << (key & 7))) return true;
  }
  return false;
}
