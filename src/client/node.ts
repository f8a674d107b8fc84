/** What runs the keeper and the engine. Under Bun, as in Pi's single-file build, the caller's own program cannot. */
export const NODE: string = process.versions.bun ? "node" : process.execPath;
