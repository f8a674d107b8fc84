// Tells a secret from a setting, by its name and its value.
import { existsSync } from "node:fs";
import type { Secret } from "../../../protocol/secrets.js";

const anyOf = (...lines: string[]): string => `(?:${lines.join(" ").replaceAll(" ", "|")})`;

const SECRET_KEYS = anyOf(
  "API PRIVATE PRIV ACCESS SECRET ACCOUNT AUTH MASTER SIGNING ENCRYPTION CRYPT LICENSE APP ADMIN DEPLOY",
  "SHARED SUBSCRIPTION JWT HMAC SSH",
);
const NOT_A_PASSWORD = anyOf("BY COM ASK SUR OVER LOW HIGH MULTI RENDER_ FIRST_ SECOND_ PROXY_BY");
const STAGE = anyOf("PROD PRODUCTION DEV DEVELOPMENT STAGING TEST LOCAL OLD NEW RO RW BASE VALUE B64 BASE64 \\d+");
/** Most names have none of these, which spares a launch the longer patterns. */
const NAME_HINT = /token|secret|pass|pw|key|auth|cred|cookie|pat(?!h)/i;
/** A name that ends like this holds a secret, whatever its value looks like. */
const SECRET_NAME = new RegExp(
  `(?:TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|PASSCODE|(?<!${NOT_A_PASSWORD})PASS|._PWD?|${SECRET_KEYS}_?KEY)(?:_?${STAGE})?$`,
);
/** A name with one of these may hold a secret or a setting, and the value decides. */
const DOUBTFUL_NAME =
  /TOKEN(?!IZ|S)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|(^|_)(KEYS?|PASS|PAT|AUTH|AUTHORIZATION|COOKIE|CREDS)(_|$)/;
const DOUBTFUL_END = /(KEYS?|PAT|AUTH|AUTHORIZATION|COOKIE|CREDS|CREDENTIALS?|SECRETS)$/;
/** These say where a secret is or how it is used, and are none themselves. */
const ABOUT_A_SECRET = anyOf(
  "FILE FILENAME PATH DIR SOCK SOCKET URL URI HOST DOMAIN ENDPOINT SERVER PORT NAME USER USERNAME EMAIL TYPE MODE METHOD",
  "HELPER PROVIDER COMMAND CMD REGION PREFIX SUFFIX TTL TIMEOUT EXPIRY EXPIRES EXPIRES_IN EXPIRES_AT EXPIRATION LIFETIME",
  "AGE ALGORITHM ALG ALGO CIPHER HASHER LENGTH SIZE LIMIT FORMAT ENCODING VERSION ISSUER AUDIENCE SCOPES? REALM TENANT",
  "STRATEGY BACKEND DRIVER SCHEME POLICY FIELD COLUMN TABLE BUCKET NAMESPACE ARN ALIAS PATTERN REGEX PROMPT STDIN",
  "FINGERPRINT (?<!SECRET_)ID",
);
/** Keys that look something up. */
const LOOKUP_KEYS = anyOf(
  "SORT SORTING PARTITION CACHE FOREIGN RANGE ROUTING SHARD SHARDING OBJECT IDEMPOTENCY DEDUP ORDER GROUP LOOKUP INDEX",
  "ROW PROJECT ISSUE PUBLISHABLE",
);
const SETTING_NAME = new RegExp(
  `_${ABOUT_A_SECRET}$|(^|_)${LOOKUP_KEYS}_KEYS?$|PUBLIC|^GIT_CONFIG_KEY_|(PAGE|NEXT|CONTINUATION|STARTING|EOS|BOS|PAD)_TOKEN$`,
);

/** Anything shorter turns up in ordinary output by chance, so it is masked only where it stands as a secret. */
const MIN_LENGTH = 8;
/** Anything shorter is not masked at all. */
export const MIN_WORD_LENGTH = 6;
/** A longer secret is masked by line and in pieces of this size, which bounds the output that is held back for one. */
const PIECES = /.{1,4096}/gu;
/** Stand-ins and settings, whose masking would hide ordinary words and protect nothing. */
const EVERYDAY = new RegExp(
  `^${anyOf(
    "password postgres postgresql changeme localhost development production staging testing disabled enabled secret",
    "required optional undefined placeholder example default database username rabbitmq keychain anonymous string",
  )}$`,
  "i",
);
/** A template's gap, a value that is masked already, or the first or last line of a PEM file. */
const STAND_IN = /^(<[\w -]+>|\{\{.*\}\}|\$\{.*\}|\$\(.*\)|\$[A-Z_]+|\*+|-----.*-----)$/;
const KEY_FILE = /^[\w./-]+\.(pem|key|crt|pub|p8|p12|pfx|jks|json|txt|ya?ml|env|gpg)$/;

/** Letters that seldom meet in a word. */
const UNPRONOUNCEABLE = /[^aeiouy]{6}|q[^ul]|j[^aeiousw]|[^aeiouynr]x|[vz][bcfgkp]/i;
const WORD_WITH_DIGITS = /^(v\d{1,2}|s3|ec2|oauth2|auth0|utf8|sha\d{1,3}|base64|i18n|k8s|e2e|x509)$/i;

/** `apiKey`, `api-key` and `API_KEY` are one name. */
const normalName = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toUpperCase();

/** A key in base 64 may begin with a slash too, but names no folder that is there. */
const isPath = (value: string): boolean =>
  /^(~|\.\.?)\//.test(value) ||
  KEY_FILE.test(value) ||
  (value[0] === "/" && existsSync(`/${value.split("/")[1] || "\0"}`));

/** The words of `snake_case`, `kebab-case` or `camelCase`, or nothing if a part of it is not a word. */
function wordsOf(text: string): string[] | undefined {
  if (text.length > 80) return undefined;
  const parts = text.split(/[-_.]+/).filter(Boolean);
  const words = parts.flatMap((part) => part.split(/(?<=[a-z]{2})(?=[A-Z][a-z])/));
  const isWord = (word: string): boolean =>
    WORD_WITH_DIGITS.test(word) || (/^([A-Z]?[a-z]{1,15}|[A-Z]{1,15})$/.test(word) && !UNPRONOUNCEABLE.test(word));
  return words.every(isWord) ? words : undefined;
}

const isPassphrase = (value: string): boolean => (wordsOf(value)?.length ?? 0) >= (value.includes("-") ? 3 : 4);

export const isIdentifier = (value: string): boolean => wordsOf(value) !== undefined && !isPassphrase(value);

/** Words and small numbers, such as `us-east-1`, `user:profile` or `id,created_at`. */
export const isReadable = (value: string): boolean =>
  value.split(/[-_.:,/#@+={} ]+/).every((part) => /^\d{0,4}[a-z]?$/.test(part) || wordsOf(part.replace(/\d$/, "")));

/** Whether the name alone says that its value is a secret. */
export function isSecretName(name: string): boolean {
  const normal = normalName(name);
  return SECRET_NAME.test(normal) && !SETTING_NAME.test(normal);
}

/** Whether the name ends in a word for a secret, as that of a flag that takes one does. */
export const endsLikeSecret = (name: string): boolean => isSecretName(name) || DOUBTFUL_END.test(normalName(name));

/** What to mask, given that `name` is set to `value`. */
export function secretsOfSetting(name: string, value: string): Secret[] {
  if (!NAME_HINT.test(name)) return [];
  const normal = normalName(name);
  const isCertain = SECRET_NAME.test(normal);
  if ((!isCertain && !DOUBTFUL_NAME.test(normal)) || SETTING_NAME.test(normal)) return [];
  // A key of several lines is masked line by line, since the terminal changes its line ends.
  const lines = value.split(/[\r\n]+/).map((line) => line.trim());
  return lines.filter((line) => isCertain || looksSecret(normal, line)).flatMap((line) => asSecrets(name, line));
}

function looksSecret(name: string, value: string): boolean {
  if (value.length < MIN_LENGTH || /^[a-z][\w+.-]*:\/\//.test(value)) return false;
  if (!DOUBTFUL_END.test(name)) return !/^\d+$/.test(value) && !isReadable(value);
  const isLogin = !/KEYS?$/.test(name) && /^[^\s:]+:\S+$/.test(value);
  return isLogin || !isReadable(value) || /^[a-z]+( [a-z]+){2}|^[a-z]+(-[a-z]+){3}/i.test(value);
}

/** What to mask for a value that is known to be a secret. */
export function asSecrets(name: string, value: string): Secret[] {
  if (value.length < MIN_WORD_LENGTH || EVERYDAY.test(value) || STAND_IN.test(value) || isPath(value)) return [];
  if (value.length < MIN_LENGTH || isIdentifier(value)) return [{ word: value, name }];
  return (value.match(PIECES) ?? []).filter((piece) => piece.length >= MIN_LENGTH);
}
