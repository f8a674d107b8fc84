// Decides which requests come from the person's own page.
import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

export const HOST = "127.0.0.1";

export const secret = (): string => randomBytes(24).toString("hex");

function same(given: string | null | undefined, wanted: string): boolean {
  const bytes = Buffer.from(given ?? "");
  return bytes.length === wanted.length && timingSafeEqual(bytes, Buffer.from(wanted));
}

/**
 * Browsers send a cookie to every port of its host, an agent's dev server included. So the cookie holds only a pass
 * to the page's own files, for a reload. The token, which the socket needs, is kept by the page in its port's storage.
 */
export class Auth {
  private readonly token = secret();
  private readonly pass: string;
  readonly link: string;
  readonly cookie: string;

  constructor(private readonly port: number) {
    this.pass = `termcue-${port}=${secret()}`;
    this.link = `http://${HOST}:${port}/?token=${this.token}`;
    this.cookie = `${this.pass}; Path=/; HttpOnly; SameSite=Lax`;
  }

  /** Another Host is a name that was made to point here, and another Origin is some other page. */
  isForeign({ headers: { host, origin } }: IncomingMessage): boolean {
    const known = [HOST, "localhost"].some((name) => host === new URL(`http://${name}:${this.port}`).host);
    return !known || (origin !== undefined && origin !== `http://${host}`);
  }

  mayLoad({ headers }: IncomingMessage, query: URLSearchParams): boolean {
    const cookies = headers.cookie?.split(/; */) ?? [];
    return same(query.get("token"), this.token) || cookies.some((cookie) => same(cookie, this.pass));
  }

  /** The subprotocol is the one header of a WebSocket that a page can set. */
  mayConnect({ headers }: IncomingMessage): boolean {
    return same(headers["sec-websocket-protocol"], this.token);
  }
}
