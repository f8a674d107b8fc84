import { dirname, join } from "node:path";
import { defaultStateDir, fingerprint, StateFolder } from "./folders.js";

/**
 * Where a host's hook and the MCP server meet for one tool call. It is in the user's private temporary folder, since
 * the two may have different state folders, or with `--via` none on this machine.
 */
export function hookSocket(callId: string): string {
  const folder = dirname(new StateFolder(defaultStateDir()).inTemporaryFolder());
  return join(folder, `hook-${fingerprint(callId)}.sock`);
}
