declare const TERMCUE_VERSION: string;

/** The package's version, filled in by the build. */
export const VERSION: string = TERMCUE_VERSION;

/** Raised when a change would break an older engine or client. A keeper outlives upgrades, so this should be rare. */
export const KEEPER_PROTOCOL = 2;

/** Raised when a change would break an older client. */
export const ENGINE_PROTOCOL = 1;

/** Orders releases as semantic versioning does: 1.10.0 is newer than 1.9.0, and 1.0.0 than 1.0.0-rc.1. */
export function isNewer(version: string, than: string): boolean {
  return sortKey(version) > sortKey(than);
}

/** Drops build metadata, puts a release after its previews and a dot before all else, and pads numbers. */
function sortKey(version: string): string {
  const parts = version
    .replace(/\+.*/, "")
    .replace(/^([\d.]+)(?:-(.*))?$/, (_, release, preview) => `${release}.${preview ?? "~"}`);
  return parts
    .split(".")
    .map((part) => (/^\d+$/.test(part) ? `!${part.padStart(16, "0")}` : part))
    .join(" ");
}
