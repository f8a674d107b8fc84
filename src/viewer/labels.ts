// What the hub and the page say alike. The page bundles this too, so it uses nothing of Node.
import type { ApprovalRequest } from "../protocol/workspace.js";

export const ANSWERS: Record<ApprovalRequest["kind"], [no: string, yes: string]> = {
  permission: ["Deny", "Allow"],
  close: ["Keep it running", "Close it"],
};

export const withTilde = (path: string, home: string): string =>
  `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
