// The `open` package knows every system. It is kept out of client.ts so that only the web front end bundles it.
import open from "open";

/** Does nothing where there is no browser, as over ssh. */
export function openInBrowser(file: string): void {
  open(file).catch(() => {});
}
