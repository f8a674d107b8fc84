// Fails when a folder of src/ imports from one that is not below it (see docs/architecture.md).
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

const base = ["protocol", "store"];
const allowed = {
  protocol: [],
  store: ["protocol"],
  screen: ["protocol"],
  digest: ["protocol"],
  masking: ["protocol"],
  platform: [...base, "keeper"],
  keeper: [...base, "masking"],
  engine: [...base, "screen", "digest", "masking", "platform"],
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
  "bin.ts": ["protocol", "tools", "cli", "mcp", "viewer", "hub", "web"],
};

const source = process.argv[2] ?? "src";
const faults = [];
for (const file of readdirSync(source, { recursive: true }).filter((path) => /\.tsx?$/.test(path))) {
  const [layer] = file.split(sep);
  if (!allowed[layer]) faults.push(`${file}: ${layer} has no place in the table of layers`);
  for (const [, name] of readFileSync(join(source, file), "utf8").matchAll(/(?:from |import ?\(?)"([^"]+)"/g)) {
    if (layer === "screen" && name.startsWith("node:"))
      faults.push(`${file}: screen/ does no I/O, but imports ${name}`);
    if (!name.startsWith(".")) continue;
    const [target] = join(dirname(file), name).split(sep);
    if (target !== layer && !allowed[layer]?.includes(target))
      faults.push(`${file}: ${layer} may not import ${target}`);
  }
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
