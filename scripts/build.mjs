// Bundles each process into one file: loading many small modules would double the start-up time.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { copyPictureFiles } from "./picture-files.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");
const { version, dependencies } = JSON.parse(read("package.json"));

const common = {
  absWorkingDir: root,
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies),
  loader: { ".sh": "text", ".bash": "text", ".zsh": "text", ".fish": "text" },
  metafile: true,
  logLevel: "warning",
};
const define = { TERMCUE_VERSION: JSON.stringify(version) };

// CommonJS, because starting Node's ES module loader adds about a third to a short-lived process.
const commonJs = {
  ...common,
  define: { ...define, "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
  format: "cjs",
  outExtension: { ".js": ".cjs" },
};
const processes = { bin: "src/bin.ts", keeper: "src/keeper/main.ts", engine: "src/engine/main.ts" };

/**
 * Leaves each front end that bin.ts loads on demand to its own bundle, which loader.ts imports. A module that exports
 * `then` is awaited like a promise.
 */
const frontEnds = {
  name: "front-ends",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\.\/\w+\/main\.js$/ }, ({ path, kind }) =>
      kind === "dynamic-import" ? { path: path.replace("/main.js", ".js"), namespace: "front-end" } : undefined,
    );
    onLoad({ filter: /./, namespace: "front-end" }, ({ path }) => ({
      contents: `export const then = (...callbacks) => importBeside("${path}").then(...callbacks);`,
    }));
  },
};

const results = await Promise.all([
  build({
    ...common,
    define,
    format: "esm",
    keepNames: true,
    entryPoints: { index: "src/index.ts", mcp: "src/mcp/main.ts", hub: "src/hub/main.ts", pi: "src/pi/main.ts" },
  }),
  build({
    ...common,
    define,
    format: "esm",
    // ws is CommonJS, and requires Node's own modules.
    banner: {
      js: 'import { createRequire as requirer } from "node:module"; const require = requirer(import.meta.url);',
    },
    entryPoints: { web: "src/web/main.ts" },
  }),
  build({
    ...common,
    outdir: "dist/page",
    platform: "browser",
    target: "es2023",
    external: [],
    minify: true,
    loader: { ".html": "copy" },
    entryPoints: ["src/page/main.tsx", "src/page/index.html", "src/page/locked.html"],
  }),
  build({
    ...commonJs,
    supported: { "dynamic-import": false },
    plugins: [frontEnds],
    entryNames: "[name].bundle",
    // loader.ts calls this function. Wrapping it there would copy the source.
    banner: { js: "(function (require, __filename, __dirname, importBeside) {" },
    footer: { js: "})" },
    entryPoints: processes,
  }),
  build({ ...commonJs, entryPoints: Object.keys(processes).map((out) => ({ in: "src/loader.ts", out })) }),
]);
chmodSync(join(root, "dist/bin.cjs"), 0o755);
copyPictureFiles(root);

/** pi-tui names its licence and its author, but ships no text. xterm ships its own only in its main package. */
function licenceOf(folder) {
  if (folder.endsWith("@xterm/headless")) return licenceOf("node_modules/@xterm/xterm");
  const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
  if (file) return read(`${folder}/${file}`);
  const { license, author } = JSON.parse(read(`${folder}/package.json`));
  if (license !== "MIT" || typeof author !== "string") throw new Error(`${folder} is bundled, and has no licence text`);
  return read("LICENSE").replace(/^Copyright.*/m, `Copyright (c) ${author}`);
}

const bundled = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(bundled.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const notices = [...packages].map((folder) => `${folder.split("node_modules/").pop()}\n\n${licenceOf(folder)}`);
writeFileSync(join(root, "dist/THIRD-PARTY.txt"), notices.join("\n\n"));

execFileSync(join(root, "node_modules/.bin/tsc"), ["--project", "tsconfig.types.json"], {
  cwd: root,
  stdio: ["ignore", 2, 2],
});
