// Picks the values in an environment, a command or typed text that output should not show.
import type { LaunchRequest } from "../../../protocol/requests.js";
import { keyOfSecret, MAX_SECRETS, type Secret, textOfSecret } from "../../../protocol/secrets.js";
import { secretsByName } from "./secret-assignments.js";
import { secretsByFormat } from "./secret-formats.js";
import { MIN_WORD_LENGTH, secretsOfSetting } from "./secret-values.js";

export function secretsIn(env: Record<string, string>): Secret[] {
  const secrets = Object.entries(env).flatMap(([name, value]) => secretsOfVariable(name, value));
  return distinct(secrets).filter((secret) => secret !== env.USER);
}

/** For a command, or any other input. */
export function secretsInText(text: string): Secret[] {
  return distinct([...secretsByName(text), ...secretsByFormat(text)]);
}

export function secretsOfLaunch({ command, argv = [], label }: LaunchRequest, env: Record<string, string>): Secret[] {
  const inArguments = argv.flatMap((argument, index) => {
    const previous = argv[index - 1] ?? "";
    const [, name, value] = /^([\w.-]+)=(.*)$/s.exec(argument) ?? [];
    // An argument needs no quotes for what would end a value in a script. After `-c` it is a script, though.
    const needsQuotes = value && /[\s;&|<>()'"\\$`]/.test(value);
    return name && needsQuotes && !/^-[a-z]*c$/.test(previous) ? secretsOfSetting(name, value) : [];
  });
  // Quoted only where needed, so that a flag and its value read as they would in a script.
  const line = argv.map((each, index) => (/\s/.test(each) && argv[index - 1]?.startsWith("--") ? `'${each}'` : each));
  const inTexts = [command, label, line.join(" ")].flatMap((text) => (text ? secretsInText(text) : []));
  // A script with very many must not crowd out the environment's.
  const inCommand = distinct([...inArguments, ...inTexts]).slice(0, MAX_SECRETS.typed);
  return distinct([...inCommand, ...secretsIn(env)]).slice(0, MAX_SECRETS.atLaunch);
}

function secretsOfVariable(name: string, value: string): Secret[] {
  if (value.length < MIN_WORD_LENGTH) return [];
  const own = secretsOfSetting(name, value);
  if (own.some((secret) => textOfSecret(secret) === value)) return own;
  // An exported function is code, and its assignments are no settings.
  const named = name.startsWith("BASH_FUNC_") ? [] : secretsByName(value);
  return [...own, ...named, ...secretsByFormat(value, name)];
}

function distinct(secrets: Secret[]): Secret[] {
  return [...new Map(secrets.map((secret) => [keyOfSecret(secret), secret])).values()];
}
