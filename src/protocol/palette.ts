/** The colours that termcue's terminals report to programs and show in pictures. */
export const THEME = { foreground: "#d8dce3", background: "#16181d" };

const BASIC = [
  ...["#282c34", "#e06c75", "#8cc265", "#e5c07b", "#4f9cf0", "#c678dd", "#56b6c2", "#c8ccd4"],
  ...["#6b7280", "#ff7b86", "#a5e075", "#f0d58c", "#74b6ff", "#de8ef5", "#6cd5e3", "#ffffff"],
];

export const hexColour = (rgb: number): string => `#${rgb.toString(16).padStart(6, "0")}`;
const level = (step: number): number => (step % 6 === 0 ? 0 : 55 + 40 * (step % 6));
const cube = (index: number): number =>
  (level(Math.floor(index / 36)) << 16) | (level(Math.floor(index / 6)) << 8) | level(index);

/** The 256 indexed colours: 16 basic ones, then xterm's colour cube and greys. */
export const PALETTE: string[] = [
  ...BASIC,
  ...Array.from({ length: 216 }, (_, index) => hexColour(cube(index))),
  ...Array.from({ length: 24 }, (_, index) => hexColour((8 + 10 * index) * 0x010101)),
];
