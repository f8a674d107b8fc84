import { fileURLToPath } from "node:url";
import { execute } from "../bench/harness/place.mjs";

const SCENE = fileURLToPath(new URL("disk-full-scene.mjs", import.meta.url));

/** The scene runs in a mount namespace of its own, so its file system needs no root and cannot be left behind. */
export async function diskFull(_place, scaled) {
  const rounds = String(scaled(5));
  const { stdout } = await execute("unshare", ["--map-root-user", "--mount", process.execPath, SCENE, rounds]);
  return JSON.parse(stdout);
}
