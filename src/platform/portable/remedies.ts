import type { Remedies } from "../types/client.js";

export const PORTABLE_REMEDIES: Remedies = { portNotFound: "Install ps and lsof." };
