// Fails when a part of src/ imports from one that is not below it, or when files import each other in a cycle.
// Imports of types count too. docs/architecture.md describes the layers.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const base = ["protocol", "store", "platform"];

/** What each top folder may import. */
const FOLDERS = {
  protocol: [],
  platform: ["protocol"],
  store: ["protocol", "platform"],
  screen: ["protocol"],
  digest: ["protocol"],
  masking: ["protocol"],
  keeper: [...base, "masking"],
  engine: [...base, "screen", "digest", "masking"],
  render: [...base, "screen"],
  client: [...base, "render"],
  viewer: [...base, "client"],
  hub: [...base, "screen", "client", "viewer"],
  install: base,
  tools: [...base, "render", "client", "viewer", "install"],
  cli: [...base, "client", "tools"],
  mcp: [...base, "client", "tools"],
  pi: [...base, "client", "viewer", "install", "tools", "hub"],
  web: [...base, "client", "viewer", "install"],
  page: ["protocol", "viewer", "web"],
  "loader.ts": [],
  "index.ts": ["protocol", "client"],
  "bin.ts": ["protocol", "platform", "tools", "cli", "mcp", "viewer", "hub", "web"],
};

/** The engine's layers, from the bottom up. Each may import itself and those before it. */
const ENGINE = [
  "core/keeper-link.ts",
  "core/patterns.ts",
  "core/terminal/",
  "core/call.ts",
  "core/registry.ts",
  "core/launch/",
  "core/log/",
  "core/waits/",
  "core/input/",
  "core/replies/",
  "persistence/",
  "supervision/",
  "workspace/",
  "tasks/",
  "requests/",
  "main.ts",
];

/** The parts of platform/ that load native modules, and who may import them. Nobody may import a back end. */
const PLATFORM = {
  "platform/index.ts": ["keeper", "engine"],
  "platform/keeper.ts": ["keeper"],
};
const isSealed = (target, folder) =>
  folder !== "platform" && (/^platform\/(?!types\/).*\//.test(target) || PLATFORM[target]?.includes(folder) === false);

const source = process.argv[2] ?? "src";
const files = readdirSync(source, { recursive: true }).filter((path) => /\.tsx?$/.test(path));
const folderOf = (file) => file.split("/")[0];
const layerOf = (file) => ENGINE.findIndex((layer) => file.startsWith(`engine/${layer}`));
const faults = [];

/** The files of the source that a file imports. */
function importsOf(file) {
  const text = readFileSync(join(source, file), "utf8");
  const names = [...text.matchAll(/(?:from |import ?\(?)"([^"]+)"/g)].map(([, name]) => name);
  for (const name of names)
    if (folderOf(file) === "screen" && name.startsWith("node:"))
      faults.push(`${file}: screen/ does no I/O, but imports ${name}`);
  const paths = names.filter((name) => name.startsWith(".")).map((name) => join(dirname(file), name));
  return paths.map((path) => files.find((each) => each.replace(/\.tsx?$/, ".js") === path) ?? path);
}

const graph = new Map(files.map((file) => [file, importsOf(file)]));

for (const [file, targets] of graph) {
  const folder = folderOf(file);
  if (!FOLDERS[folder] || (folder === "engine" && layerOf(file) < 0))
    faults.push(`${file}: it has no place in the table of layers`);
  for (const target of targets) {
    const allowed =
      folderOf(target) === folder ? layerOf(target) <= layerOf(file) : FOLDERS[folder]?.includes(folderOf(target));
    if (!allowed || isSealed(target, folder)) faults.push(`${file}: may not import ${target}`);
  }
}

const visited = new Set();
function findCycles(file, path) {
  if (path.includes(file)) faults.push(`A cycle: ${[...path.slice(path.indexOf(file)), file].join(" -> ")}`);
  else if (!visited.has(file)) for (const target of new Set(graph.get(file))) findCycles(target, [...path, file]);
  visited.add(file);
}
for (const file of files) findCycles(file, []);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
