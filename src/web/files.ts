// Serves the page's few files.
import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { type Auth, secret } from "./auth.js";

/** By path: the file in dist/page/, and its type. */
const FILES = {
  "/": ["index.html", "text/html"],
  "/main.js": ["main.js", "text/javascript"],
  "/main.css": ["main.css", "text/css"],
} as const;

/** They are read once, so that an upgrade cannot pair this server with a newer page. */
const read = (name: string): string => readFileSync(join(import.meta.dirname, "page", name), "utf8");

function headersFor(type: string, nonce: string): Record<string, string> {
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ];
  return {
    "Content-Type": `${type}; charset=utf-8`,
    "Content-Security-Policy": policy.join("; "),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
  };
}

export function serveFiles(auth: Auth): RequestListener {
  const files = new Map(Object.entries(FILES).map(([path, [name, type]]) => [path, { text: read(name), type }]));
  const locked = read("locked.html");
  return (request, response) => {
    const reply = (status: number, text: string, type = "text/plain"): void => {
      const nonce = secret();
      response.writeHead(status, headersFor(type, nonce));
      response.end(type === "text/html" ? text.replace("{nonce}", nonce) : text);
    };
    const [path = "", query] = (request.url ?? "").split("?");
    const file = files.get(path);
    if (auth.isForeign(request)) return reply(403, "termcue answers only its own page, at the link that it printed.\n");
    if (!auth.mayLoad(request, new URLSearchParams(query))) return reply(401, locked, "text/html");
    if (!file || request.method !== "GET") return reply(404, "There is no such page.\n");
    response.setHeader("Set-Cookie", auth.cookie);
    reply(200, file.text, file.type);
  };
}
