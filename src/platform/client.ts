// The entry point for any process, including the short-lived command line. It loads no native module.
import { linuxClient } from "./linux/client.js";
import { macosClient } from "./macos/client.js";
import type { ClientPlatform } from "./types/client.js";

export const clientPlatform: ClientPlatform = process.platform === "darwin" ? macosClient : linuxClient;
