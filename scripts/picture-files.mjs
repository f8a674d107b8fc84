// Copies what pictures need into dist/. Their packages also hold other builds and formats, three times the size.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

const mono = (style) => `files/dejavu-mono-latin-${style}.woff2`;

/** By package: each file's new name and its source. Despite "latin" in their names, the files hold the whole fonts. */
const FILES = {
  "canvaskit-wasm": { "canvaskit.cjs": "bin/canvaskit.js", "canvaskit.wasm": "bin/canvaskit.wasm" },
  "@fontsource/dejavu-mono": {
    "regular.woff2": mono("400-normal"),
    "bold.woff2": mono("700-normal"),
    "italic.woff2": mono("400-italic"),
    "boldItalic.woff2": mono("700-italic"),
  },
  "@fontsource/unifont": { "rest.woff2": "files/unifont-latin-400-normal.woff2" },
  "twemoji-colr-font": { "emoji.woff2": "twemoji.woff2" },
};

export function copyPictureFiles(root) {
  const folder = join(root, "dist/pictures");
  mkdirSync(folder, { recursive: true });
  for (const [name, files] of Object.entries(FILES)) {
    const all = { ...files, [`LICENSE-${name.split("/").pop()}.txt`]: "LICENSE" };
    for (const [to, from] of Object.entries(all))
      copyFileSync(join(root, "node_modules", name, from), join(folder, to));
  }
}
