import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";

/** Styled text at both ends of a row. The left gives way, but keeps a third. */
export function spread(left: string, right: string, width: number): string {
  const end = truncateToWidth(right, Math.floor((2 * width) / 3), "…");
  const room = width - visibleWidth(end);
  const start = truncateToWidth(left, Math.max(0, room - 2), "…");
  return start + " ".repeat(room - visibleWidth(start)) + end;
}

/** A component that draws the same for as long as its width and Pi's theme do not change. */
export function fixed(draw: (width: number) => string[]): { render(width: number): string[]; invalidate(): void } {
  let kept: { width: number; lines: string[] } | undefined;
  return {
    render(width) {
      if (kept?.width !== width) kept = { width, lines: draw(width).map((line) => truncateToWidth(line, width, "…")) };
      return kept.lines;
    },
    invalidate() {
      kept = undefined;
    },
  };
}
