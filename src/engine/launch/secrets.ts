// Picks the values in an environment that output should not show.
import { existsSync } from "node:fs";

const SECRET_NAME =
  /TOKEN(?!IZ|S)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|(^|_)(KEY|KEYS|PASS|PAT|AUTH|AUTHORIZATION|COOKIE)(_|$)|._PWD$/i;
/** These say where a secret is or how it is used, and are none themselves. */
const ABOUT_A_SECRET =
  /_(FILE|PATH|DIR|SOCK|SOCKET|URL|URI|HOST|ENDPOINT|NAME|USER|USERNAME|TYPE|MODE|METHOD|HELPER|PROVIDER|COMMAND)$|PUBLIC|^GIT_CONFIG_KEY_/i;
/** A URL's password, or a user name so long that it is a token. */
const URL_SECRET = /^[a-z][\w+.-]*:\/\/(?:[^\s/:@]*:([^\s/]+)|([^\s/:@]{20,}))@/i;

/** Anything shorter turns up in ordinary output by chance. */
const MIN_LENGTH = 8;
/** Stand-ins and settings, whose masking would hide ordinary words and protect nothing. */
const EVERYDAY = new Set(
  [
    "password postgres postgresql changeme localhost development production staging testing disabled enabled",
    "required optional undefined placeholder example default database username rabbitmq keychain anonymous",
  ].flatMap((words) => words.split(" ")),
);

/** A key in base 64 may begin with a slash too, but names no folder that is there. */
const isPath = (value: string): boolean => /^(~|\.\.?)\//.test(value) || existsSync(/^\/[^/]+/.exec(value)?.[0] ?? "");

export function secretsIn(env: Record<string, string>): string[] {
  const values = Object.entries(env).flatMap(([name, value]) => {
    if (SECRET_NAME.test(name) && !ABOUT_A_SECRET.test(name)) return value.split(/[\r\n]+/).map((line) => line.trim());
    return URL_SECRET.exec(value)?.slice(1).filter(Boolean) ?? [];
  });
  // A key of several lines is masked line by line, since the terminal changes its line ends.
  const isEveryday = (value: string): boolean =>
    EVERYDAY.has(value.toLowerCase()) || value === env.USER || isPath(value) || /^-----.*-----$/.test(value);
  return [...new Set(values.filter((value) => value.length >= MIN_LENGTH && !isEveryday(value)))];
}

export function maskText(text: string, secrets: string[]): string {
  return secrets.reduce((masked, secret) => masked.replaceAll(secret, "*".repeat(secret.length)), text);
}
