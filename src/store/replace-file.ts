import { renameSync, writeFileSync } from "node:fs";

/** A reader finds the old text or the new, and never a part, even if the writer dies or the disk fills. */
export function replaceFile(path: string, text: string): void {
  writeFileSync(`${path}.new`, text);
  renameSync(`${path}.new`, path);
}
