// Finds the secrets that a text names: in assignments, flags, headers, queries and connection strings.
// Patterns do this and not a shell parser, since the text may be for fish, a REPL or a shell inside quotes.
import type { Secret } from "../../../protocol/secrets.js";
import { EXPANSION, secretsByFormat } from "./secret-formats.js";
import { asSecrets, endsLikeSecret, isIdentifier, isSecretName, secretsOfSetting } from "./secret-values.js";

/** Nearly all input has none of these, and is passed over after this one search. */
const HINT = /token|secret|pass|_pw|pwd|key|auth|cred|cookie|pat\b|hook|bearer|mysql|maria|login|redis|curl/i;

/** Values can overlap, so without a limit a large input could hold up the engine for seconds. */
const MAX_VALUES = 1000;

const NAME = String.raw`(?<![\w.-])(?<name>[\w.-]{1,80})`;
/** Each of these ends where a value begins. */
const ASSIGNMENT = new RegExp(`${NAME}=(?![=~>])`, "g");
const FLAG = /(?<![\w-])--(?!no-|ask-|with-|use-)(?<name>[\w-]{1,60}) +(?!-)/g;
const FISH_OR_CSH = /\b(?:set(?: +-[\w-]{1,12}){0,4}|setenv) +(?<name>\w[\w.:/-]{0,80}) +/g;
const JSON_FIELD = /"(?<name>[\w-]{1,60})\\?": ?(?=\\?"[^\s"]+")/g;
const HEADER_OR_YAML = /(?<![\w${-])(?<name>[A-Za-z]{1,20}(?:-[A-Za-z]{1,20}){1,4}|[A-Z][A-Z\d_]{2,60}|apikey): */g;
/** What follows these is a secret under any name. */
const PASSWORD_LEADS = [
  /\b[Aa]uthorization["']?: *["']?(?:[A-Za-z]{3,10} +)?|\bBearer +(?=\S{16})/g,
  /\b(?:mysql|mariadb)[\w-]{0,10} (?:[^\n;|&]{0,200}? )?-p(?=\S)/g,
  /\bsshpass +-p *|\b(?:docker|podman|helm|az) [^\n;|&]{0,20}?login (?:[^\n;|&]{0,200}? )?-p +/g,
  /\bredis-cli (?:[^\n;|&]{0,200}? )?-a +/g,
  /\bcurl (?:[^\n;|&]{0,200}? )?(?:-u *|--user[ =])["']?[^\s:]{0,64}:/g,
];

/** Quotes that are escaped, as inside other quotes. */
const NESTED_VALUE = /\\(["'])([^\n]{0,16384}?)\\\1/y;
const QUOTED_VALUE = /\$?(?=["'][^\s|;&)])(?:'[^']{0,16384}'|"(?:[^"\\]|\\.){0,16384}"|\\['"]){1,16}/sy;
const BARE_VALUE = /(?:[^\s;&|<>()'"\\]|\\[^\n"']){1,16384}/y;
const QUOTED_PART = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs;
/** In `export "NAME=two words"` the quote opens before the name. */
const OPENS_ASSIGNMENT = /(?:export|env|-e|-x) +(["'])$/;
const SEARCH_PATTERN = /^[[^]|\.[*+]|^\\[(wSd]/;

interface Value {
  /** As the program gets it. */
  text: string;
  /** As it is written, which differs if it holds escapes. */
  written: string;
  /** Code goes on after it, as after an argument in `connect(password=name)`. */
  inCode?: boolean;
}

export function secretsByName(text: string): Secret[] {
  if (!HINT.test(text)) return [];
  const secrets: Secret[] = [];
  const collect = (pattern: RegExp, select: (name: string, value: Value) => Secret[], mayName = hasHint): void => {
    let read = 0;
    for (const match of text.matchAll(pattern)) {
      const name = match.groups?.name ?? "";
      if (name !== "" && !mayName(name)) continue;
      if (++read > MAX_VALUES) break;
      const value = valueAfter(text, match);
      if (value) secrets.push(...select(name, value));
    }
  };
  collect(ASSIGNMENT, secretsOfAssignment);
  collect(FISH_OR_CSH, secretsOfAssignment);
  collect(FLAG, secretsOfAssignment, (name) => endsLikeSecret(name) || /hook/.test(name));
  collect(JSON_FIELD, secretsOfAssignment, isSecretName);
  collect(HEADER_OR_YAML, secretsOfAssignment, isSecretName);
  for (const lead of PASSWORD_LEADS)
    collect(lead, (name, value) => formsOf(value).flatMap((each) => asSecrets(name, each)));
  return secrets;
}

const hasHint = (name: string): boolean => HINT.test(name) || name === "sig";

const formsOf = ({ text, written }: Value): string[] => (text === written ? [text] : [text, written]);

function secretsOfAssignment(name: string, value: Value): Secret[] {
  const { text, inCode } = value;
  if (/hook/i.test(name) && text.includes("://")) return secretsByFormat(text, name);
  // In code, `token=access_token` and `password=self.password` pass a variable.
  const isVariable = isIdentifier(text) && (inCode || text.includes(".") || endsLikeSecret(text));
  if (isVariable && /^\w*[a-z]/.test(name)) return [];
  // A bare `key` is more often that of a map, a cache or a bucket.
  if (/^-*key$/.test(name) && !/^[\w+=-]{16,}$/.test(text)) return [];
  // The short names of a connection string and of a signed URL.
  if (/^(pwd|sig)$/i.test(name)) return asSecrets(name, text);
  return formsOf(value).flatMap((form) => secretsOfSetting(name, form));
}

function valueAfter(text: string, lead: RegExpExecArray): Value | undefined {
  const at = lead.index + lead[0].length;
  const read = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    return pattern.exec(text);
  };
  const nested = read(NESTED_VALUE)?.[2];
  if (nested !== undefined) return EXPANSION.test(nested) ? undefined : { text: nested, written: nested };
  const quoted = read(QUOTED_VALUE)?.[0].replace(/^\$/, "");
  if (quoted !== undefined) return unquote(quoted);

  const quote = OPENS_ASSIGNMENT.exec(text.slice(Math.max(0, lead.index - 12), lead.index))?.[1];
  const end = quote ? text.indexOf(quote, at) : -1;
  const bare = end >= 0 ? text.slice(at, end) : read(BARE_VALUE)?.[0];
  if (bare === undefined || EXPANSION.test(bare) || SEARCH_PATTERN.test(bare)) return undefined;
  const next = text[at + bare.length];
  // A call, or an index.
  if (next === "(" || bare.endsWith("[")) return undefined;
  // Asterisks at its start are an earlier part of it, which is masked already.
  const written = bare.replace(/^\*{4,}|,$/g, "");
  return { text: written.replace(/\\(.)/g, "$1"), written, inCode: next === ")" || bare.endsWith(",") };
}

function unquote(quoted: string): Value | undefined {
  let text = "";
  for (const [, single, double, escaped] of quoted.matchAll(QUOTED_PART)) {
    if (double !== undefined && EXPANSION.test(double.replace(/\\./g, "_"))) return undefined;
    text += single ?? escaped ?? double?.replace(/\\([$`"\\])/g, "$1");
  }
  return { text, written: quoted.slice(1, -1) };
}
