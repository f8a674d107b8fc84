/** Text to replace with asterisks in a terminal's output. A string is masked wherever it appears. */
export type Secret = string | WordSecret;

/** A secret that ordinary output may hold too. It is masked only after its name, a password flag or a URL's user. */
export interface WordSecret {
  word: string;
  /** The variable, flag or field that was set to it. */
  name: string;
}

/** Each secret costs a search of all output, so a terminal has only so many from its start, and from its input. */
export const MAX_SECRETS = { atLaunch: 1024, typed: 128 };

export const textOfSecret = (secret: Secret): string => (typeof secret === "string" ? secret : secret.word);

/** Equal for equal secrets. */
export const keyOfSecret = (secret: Secret): string =>
  typeof secret === "string" ? secret : `${secret.word}\0${secret.name}`;
