// All that an installation consists of. To own one more thing, add it to a list here.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { shellQuote } from "../protocol/shell-quote.js";
import { claudePlugin } from "./claude-plugin.js";
import type { Host } from "./hosts.js";
import { copy } from "./kinds/copy.js";
import { entry } from "./kinds/entry.js";
import { file } from "./kinds/file.js";
import type { Content } from "./kinds/kind.js";
import { dataFolder, launcherPath } from "./locations.js";
import { openCodePlugin } from "./opencode-plugin.js";

export interface Item extends Content {
  /** What the preview calls it. */
  what: string;
  /** Left out, and no conflict, when something else is at its destination. */
  optional?: true;
}

/** The build puts this code in dist/. */
const packageRoot = (): string => realpathSync(join(import.meta.dirname, ".."));

/** What users' configs start. Its path never changes, so an upgrade or a move of termcue need not touch them. */
const startScript = (): string => join(dataFolder(), "termcue");

/**
 * What projects' configs start. It names nothing of this machine, so that they can be committed, and needs no
 * ~/.local/bin on PATH, which macOS and desktop apps lack. It has no `$`, which hosts would expand themselves.
 */
const portableStart = (verb: string): string =>
  `command -v termcue >/dev/null && exec termcue ${verb}; exec ~/.local/bin/termcue ${verb}`;

/** What one host gets, for the project at `root` or else for the user. */
export function hostItems(host: Host, root?: string): Item[] {
  const paths = root ? host.project : host.user(host.folder());
  const configs = paths.configs.map((path) => resolve(root ?? "/", path));
  const path = configs.find((each) => existsSync(each)) ?? (configs.at(-1) as string);
  const destination = { kind: "entry", path, format: host.format, section: host.section, name: "termcue" } as const;
  // A user's config is private from the start, since hosts go on to keep credentials in it.
  const server = root
    ? entry(destination, host.server("sh", ["-c", portableStart("mcp")]))
    : entry(destination, host.server(startScript(), ["mcp"]), 0o600);
  const extension = host.id === "pi" && !root ? [piExtension(host.folder())] : [];
  const skillsFolder = resolve(root ?? "/", paths.skills);
  const plugin = wakePlugin(host, skillsFolder, root);
  const plugins = plugin ? [{ what: "plugin with a hook for notify", ...plugin }] : [];
  return [{ what: "MCP server", ...server }, ...skills(skillsFolder), ...extension, ...plugins];
}

/** Codex needs none to be woken, and the other hosts have no way. */
function wakePlugin(host: Host, skillsFolder: string, root?: string): Content | undefined {
  const hook = root ? portableStart("hook") : `exec ${shellQuote(startScript())} hook`;
  if (host.id === "opencode") return openCodePlugin(root ? join(root, ".opencode") : host.folder(), hook);
  return host.id === "claude" ? claudePlugin(skillsFolder, hook) : undefined;
}

/** Pi loads each file in that folder. It names a path of this machine, so a project gets none. */
function piExtension(folder: string): Item {
  const text = `// Written by \`termcue install\`, and removed by \`termcue install --remove\`.
export { default } from ${JSON.stringify(join(lastingRoot().root, "dist/pi.js"))};
`;
  return { what: "extension", ...file(join(folder, "extensions/termcue.js"), text) };
}

/** Every skill that the package ships. */
function skills(folder: string): Item[] {
  const source = join(packageRoot(), "skills");
  return readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(source, path)).isFile())
    .map((path) => ({ what: "skill", ...file(join(folder, path), readFileSync(join(source, path), "utf8")) }));
}

/** The package that hosts are pointed at: this one, or a copy of it. */
function lastingRoot(): { root: string; copied: boolean } {
  const source = packageRoot();
  // A checkout and npm's global folder last. A cache of npx or its like, and a project's node_modules, do not.
  const lasts = !source.includes("/node_modules/") || /\/lib\/node_modules\/[^/]+$/.test(source);
  const own = join(dataFolder(), "package");
  const copied = !lasts || (existsSync(own) && realpathSync(own) === source);
  return { root: copied ? own : source, copied };
}

/** What all hosts share. */
export function sharedItems(): Item[] {
  const { root, copied } = lastingRoot();
  const script = `#!/bin/sh
# Written by \`termcue install\`, and removed by \`termcue install --remove\`.
node=${shellQuote(process.execPath)}
[ -x "$node" ] || node=node
exec "$node" ${shellQuote(join(root, "dist/bin.cjs"))} "$@"
`;
  return [
    ...(copied ? [{ what: "copy of termcue", ...copy(root, packageRoot()) }] : []),
    { what: "start script", ...file(startScript(), script, 0o755) },
    { what: "launcher", optional: true, ...file(launcherPath(), script, 0o755) },
  ];
}
