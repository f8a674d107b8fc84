// Light or dark, and wide or narrow.
import { page, update } from "./state.js";

const THEME = "termcue-theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");
/** Below this, the list and two panes side by side leave neither pane 40 columns. */
const narrow = matchMedia("(max-width: 820px)");

function apply(): void {
  const theme = localStorage.getItem(THEME) ?? (systemDark.matches ? "dark" : "light");
  Object.assign(document.documentElement.dataset, { theme, width: narrow.matches ? "narrow" : "wide" });
  update({ dark: theme === "dark", narrow: narrow.matches, drawer: page().drawer && narrow.matches });
}

export function followAppearance(): void {
  for (const query of [systemDark, narrow]) query.addEventListener("change", apply);
  apply();
}

/** Choosing the system's theme goes back to following the system. */
export function switchTheme(): void {
  const dark = !page().dark;
  if (dark === systemDark.matches) localStorage.removeItem(THEME);
  else localStorage.setItem(THEME, dark ? "dark" : "light");
  apply();
}
