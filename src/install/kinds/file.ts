// A whole file that termcue owns.
import { fingerprint } from "../../store/folders.js";
import { readIfPresent, writeAtomically } from "./disk.js";
import type { Content, Existing, FileDestination } from "./kind.js";

/** Git may check a committed file out with other line ends, which is nobody's edit. */
const digestOf = (text: string): string => fingerprint(text.replaceAll("\r\n", "\n"));

export function file(path: string, text: string, mode?: number): Content {
  return {
    destination: { kind: "file", path },
    digest: digestOf(text),
    write: () => void writeAtomically(path, text, mode),
  };
}

export function findFile({ path }: FileDestination): Existing | undefined {
  const bytes = readIfPresent(path);
  return bytes && { digest: digestOf(String(bytes)) };
}
