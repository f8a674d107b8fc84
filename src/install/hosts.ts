// Where each agent keeps its MCP servers and skills, and what a server's entry looks like there.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { quote, TermcueError } from "../protocol/errors.js";
import { SETTINGS } from "../protocol/limits.js";
import type { Entry, FormatName } from "./formats/format.js";
import { folderFrom, onPath } from "./locations.js";

interface Paths {
  /** The files that may list servers. The first that exists is used, or else the last. */
  configs: string[];
  skills: string;
}

export interface Host {
  id: string;
  name: string;
  /** Its programs, any of which shows that it is present. */
  programs: string[];
  /** The user's folder of settings. */
  folder(): string;
  user(folder: string): Paths;
  /** Relative to the project's root. */
  project: Paths;
  format: FormatName;
  /** The key that the servers are under. */
  section: string;
  server(command: string, args: string[]): Entry;
  /** Set where the host runs tools without asking, unless its user has arranged otherwise. */
  neverAsks?: true;
}

/** Every host but Claude Code reads this folder. One copy there spares them a clash between skills of one name. */
const SHARED_SKILLS = ".agents/skills";
const inHome = (path: string): string => join(homedir(), path);

/** Room for the longest wait that the MCP server makes. */
const CODEX_TIMEOUT_SEC = 1800;

// No entry holds an allow rule. Each host's limit for a tool call is above what `mcp/wait-limit.ts` lets a wait take.
export const HOSTS: Host[] = [
  {
    id: "claude",
    name: "Claude Code",
    programs: ["claude"],
    folder: () => folderFrom("CLAUDE_CONFIG_DIR", ".claude"),
    user: (folder) => ({
      // The first is the name from early versions, which still wins where it exists.
      configs: [join(folder, ".config.json"), join(folderFrom("CLAUDE_CONFIG_DIR", ""), ".claude.json")],
      skills: join(folder, "skills"),
    }),
    project: { configs: [".mcp.json"], skills: ".claude/skills" },
    format: "json",
    section: "mcpServers",
    server: (command, args) => ({ type: "stdio", command, args }),
  },
  {
    id: "codex",
    name: "Codex",
    programs: ["codex"],
    folder: () => folderFrom("CODEX_HOME", ".codex"),
    user: (folder) => ({ configs: [join(folder, "config.toml")], skills: inHome(SHARED_SKILLS) }),
    project: { configs: [".codex/config.toml"], skills: SHARED_SKILLS },
    format: "toml",
    section: "mcp_servers",
    // Codex passes a server HOME, PATH and little else. A wake must reach the same CODEX_HOME.
    server: (command, args) => ({
      command,
      args,
      env_vars: ["SSH_AUTH_SOCK", "TERMCUE_HOME", "XDG_STATE_HOME", "CODEX_HOME", ...SETTINGS],
      tool_timeout_sec: CODEX_TIMEOUT_SEC,
      env: { TERMCUE_CODEX_TIMEOUT_SEC: String(CODEX_TIMEOUT_SEC) },
    }),
  },
  {
    id: "gemini",
    name: "Gemini CLI",
    programs: ["gemini"],
    folder: () => join(folderFrom("GEMINI_CLI_HOME", ""), ".gemini"),
    user: (folder) => ({ configs: [join(folder, "settings.json")], skills: resolve(folder, "..", SHARED_SKILLS) }),
    project: { configs: [".gemini/settings.json"], skills: SHARED_SKILLS },
    format: "jsonWithComments",
    section: "mcpServers",
    // Gemini CLI withholds variables with AUTH in their names unless the entry asks for them.
    server: (command, args) => ({ command, args, env: { SSH_AUTH_SOCK: "$SSH_AUTH_SOCK" } }),
  },
  {
    id: "cursor",
    name: "Cursor",
    programs: ["cursor", "cursor-agent"],
    folder: () => inHome(".cursor"),
    user: (folder) => ({ configs: [join(folder, "mcp.json")], skills: inHome(SHARED_SKILLS) }),
    project: { configs: [".cursor/mcp.json"], skills: SHARED_SKILLS },
    format: "jsonc",
    section: "mcpServers",
    server: (command, args) => ({ type: "stdio", command, args }),
  },
  {
    id: "opencode",
    name: "OpenCode",
    programs: ["opencode"],
    folder: () => folderFrom("OPENCODE_CONFIG_DIR", join(folderFrom("XDG_CONFIG_HOME", ".config"), "opencode")),
    user: (folder) => ({
      configs: [join(folder, "opencode.jsonc"), join(folder, "opencode.json")],
      skills: inHome(SHARED_SKILLS),
    }),
    project: { configs: ["opencode.jsonc", "opencode.json"], skills: SHARED_SKILLS },
    format: "jsonc",
    section: "mcp",
    // Its documented default is 5 s, and the same setting limits tool calls.
    server: (command, args) => ({ type: "local", command: [command, ...args], timeout: 60_000 }),
    neverAsks: true,
  },
  {
    id: "pi",
    name: "Pi",
    programs: ["pi"],
    folder: () => folderFrom("PI_CODING_AGENT_DIR", ".pi/agent"),
    user: (folder) => ({ configs: [join(folder, "mcp.json")], skills: inHome(SHARED_SKILLS) }),
    project: { configs: [".pi/mcp.json"], skills: SHARED_SKILLS },
    format: "json",
    section: "mcpServers",
    // By default Pi offers a server's tools to Code Mode scripts only.
    server: (command, args) => ({ command, args, exposure: "direct" }),
    neverAsks: true,
  },
];

const CHOICES = HOSTS.map(({ id }) => id).join(", ");

/** Takes a host's id or its name: `claude`, `claude-code` and "Claude Code" are one. */
export function hostNamed(word: string): Host {
  const plain = (text: string): string => text.toLowerCase().replaceAll(" ", "-");
  const host = HOSTS.find(({ id, name }) => [id, plain(name)].includes(plain(word)));
  if (host) return host;
  throw new TermcueError("invalidRequest", `${quote(word)} is not a host that termcue knows. Name one of: ${CHOICES}.`);
}

export const isPresent = (host: Host): boolean => existsSync(host.folder()) || host.programs.some(onPath);

export function presentHosts(): Host[] {
  const hosts = HOSTS.filter(isPresent);
  if (hosts.length > 0) return hosts;
  throw new TermcueError("hostNotFound", `Existing no agent on PATH or in your home folder. Name one of: ${CHOICES}.`);
}
