import { link, open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errnoOf, quote, TermcueError } from "../protocol/errors.js";

/**
 * Makes a file that only its owner can read, since it shows what a terminal showed. It appears whole or not at all,
 * so a failure leaves an earlier file as it was.
 */
export async function save<T>(
  path: string,
  { replace }: { replace: boolean },
  fill: (write: (data: string | Uint8Array) => Promise<void>) => Promise<T>,
): Promise<T> {
  const refusal = (cause: string): TermcueError =>
    new TermcueError("fileUnwritable", `Cannot write ${quote(path)}: ${cause}. Name another file.`);
  const explain = (error: unknown): never => {
    throw refusal(errnoOf(error) === "EEXIST" ? "it exists" : ((error as Error).message.split(",")[0] as string));
  };
  if ((await stat(path).catch(() => undefined))?.isFile() === false) throw refusal("it is not a regular file");
  const target = await realpath(path).catch(() => path);
  const draft = join(dirname(target), `.termcue-${Math.random().toString(36).slice(2)}`);
  const file = await open(draft, "wx", 0o600).catch(explain);
  try {
    const result = await fill((data) => file.appendFile(data).catch(explain));
    await (replace ? rename : link)(draft, target).catch(explain);
    return result;
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}
