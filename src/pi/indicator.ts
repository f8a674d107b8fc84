// The marks that show that a command is at work.

const SPINNER = [..."⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"];

export const INDICATORS = {
  /** Pi's own working indicator, as it comes. */
  inherit: SPINNER,
  spinner: SPINNER,
  line: [..."--\\\\||//"],
  pulse: [..."···•••●●●•••"],
  static: ["●"],
  off: [" "],
};

export type Indicator = keyof typeof INDICATORS;

export const INDICATOR_MS = 100;

export function indicator(style: Indicator): string {
  const frames = INDICATORS[style];
  return frames[Math.floor(Date.now() / INDICATOR_MS) % frames.length] as string;
}
