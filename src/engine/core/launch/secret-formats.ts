// Finds the secrets that their own form gives away, in a variable or a command. Output is never searched for these.
import type { Secret } from "../../../protocol/secrets.js";
import { asSecrets, isReadable } from "./secret-values.js";

const TOKEN_FORMATS = [
  /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}/, // GitHub
  /gl(?:pat|dt|rt|ptt|cbt)-[\w-]{20,}/, // GitLab
  /sk-[\w-]{20,}/, // OpenAI, Anthropic and others
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}/, // Stripe
  /xox[abeprs]-[\w-]{16,}|xapp-\d-[\w-]{16,}/, // Slack
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /AIza[\w-]{35,}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,}/, // Google
  /npm_[A-Za-z0-9]{36,}|pypi-AgE[\w-]{40,}|dckr_pat_[\w-]{24,}/, // Package registries
  /(?:hf|gsk|r8)_[A-Za-z0-9]{30,}/, // Hugging Face, Groq and Replicate
  /SG\.[\w-]{20,}\.[\w-]{30,}/, // SendGrid
  /do[opr]_v1_[a-f0-9]{64}|shp(?:at|ca|pa|ss)_[a-f0-9]{32}/, // DigitalOcean and Shopify
  /hv[sbr]\.[\w-]{24,}|AGE-SECRET-KEY-1[A-Z0-9]{50,}/, // Vault and age
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/, // A signed JSON Web Token
];
/** No token, nor a URL with a password, is shorter. */
const MIN_TEXT_LENGTH = 12;
const TOKEN = new RegExp(`(?<![\\w-])(?:${TOKEN_FORMATS.map(({ source }) => source).join("|")})`, "g");
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----((?:[\w+/=\s]|\\n)+)/g;

/** A URL's password, or a user name so long that it is a token. */
const URL_LOGIN = /:\/\/(?:[^\s/:@]*:([^\s/"]+)|([^\s/:@]{20,}))@/g;
const HTTP_URL = /https?:\/\/([^\s/"']+)\/([\w@%:./+=~-]+)/g;
/** Whoever knows such a URL can post to it. */
const WEBHOOK = /^hooks?\.|\.webhook\.office\.com\/|^discord(app)?\.com\/api\/webhooks\/|^api\.telegram\.org\/bot/;

/** Text that a shell would replace, so that the secret is not in the command. */
export const EXPANSION = /^\$|\$[{(]|\$[A-Z_]{2}|`/;

/** `name` is that of the variable whose value the text is, if it is one. */
export function secretsByFormat(text: string, name?: string): Secret[] {
  if (text.length < MIN_TEXT_LENGTH) return [];
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !isReadable(token));
  const keys = text.includes("-----BEGIN") ? [...text.matchAll(PRIVATE_KEY)] : [];
  const keyLines = keys.flatMap(([, body = ""]) => body.split(/\s+|\\n/));
  const secrets = [...tokens, ...keyLines.filter((line) => line.length >= 16)].flatMap((each) => asSecrets("", each));
  if (!text.includes("://")) return secrets;
  for (const [, password, user] of text.matchAll(URL_LOGIN)) {
    const login = password ?? (user && !isReadable(user) ? user : "");
    if (name !== undefined || !EXPANSION.test(login)) secrets.push(...asSecrets("", login));
  }
  for (const [, host, path = ""] of text.matchAll(HTTP_URL)) {
    if (/HOOK/i.test(name ?? "") || WEBHOOK.test(`${host}/${path}`)) secrets.push(...asSecrets("", randomPart(path)));
  }
  return secrets;
}

/** From the first segment that is neither a word nor short, to the last. */
function randomPart(path: string): string {
  const segments = path.split("/");
  const isRandom = (segment: string): boolean => segment.length >= 8 && !isReadable(segment);
  return segments.slice(segments.findIndex(isRandom), segments.findLastIndex(isRandom) + 1).join("/");
}
