import { PORTABLE_REMEDIES } from "../portable/remedies.js";
import { posixClient, runDesktopProgram } from "../posix/client.js";
import type { ClientPlatform, Remedies } from "../types/client.js";
import { ownIdentity } from "./confinement.js";
import { usesProc } from "./proc.js";

const KERNEL_REMEDIES: Remedies = {
  readerNotSeen: "Set kernel.yama.ptrace_scope to 0 or 1, or allow ptrace of child processes in the security policy.",
  portNotFound: "Allow listening on loopback, and reading /proc/net.",
};

export const linuxClient: ClientPlatform = {
  ...posixClient,
  sandbox: { isDetectable: usesProc, identity: ownIdentity },
  notify(title, body) {
    // notify-send reads its body as markup, after taking backslashes for escapes.
    const literal = body.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`).replaceAll("\\", "\\\\");
    runDesktopProgram("notify-send", ["--", title, literal]);
  },
  remediesFor: (tier) => (tier === "kernel" ? KERNEL_REMEDIES : PORTABLE_REMEDIES),
};
