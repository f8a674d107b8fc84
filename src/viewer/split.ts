import { execFileSync } from "node:child_process";
import { quote, TermcueError } from "../protocol/errors.js";

/** Runs termcue in a new tmux pane beside this one. The focus stays, so that no key meant for the agent takes control. */
export function openBeside(stateDir: string, args: string[]): void {
  const { TMUX, TMUX_PANE } = process.env;
  if (!TMUX)
    throw new TermcueError("invalidRequest", "--split works only inside tmux. Attach in another window instead.");
  const command = ["env", `TERMCUE_HOME=${stateDir}`, process.execPath, process.argv[1] as string, ...args];
  // tmux takes a semicolon at the end of an argument for the end of its command.
  const literal = command.map((word) => word.replace(/;$/, "\\;"));
  try {
    execFileSync("tmux", ["split-window", "-d", "-h", ...(TMUX_PANE ? ["-t", TMUX_PANE] : []), "--", ...literal], {
      stdio: "pipe",
    });
  } catch (error) {
    const cause = String((error as { stderr?: Buffer }).stderr ?? (error as Error).message).trim();
    throw new TermcueError(
      "invalidRequest",
      `tmux could not open a pane: ${quote(cause)}. Attach in another window instead.`,
    );
  }
}
