import { execute } from "../../harness/place.mjs";
import { startTmux } from "../../harness/tmux.mjs";

const START_SECONDS = 3;
const TYPING_SECONDS = 1;

const quoted = (word) => (/^[\w/.:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
/** The shorter of the two ways, as a caller would choose. */
const typed = (text) => (text.includes("'") && !/["$`\\]/.test(text) ? `"${text}"` : quoted(text));

/** The command line of tmux from a shell tool. Typing, sleeping and looking share one call. */
export async function tmux(place, { dir, env }, { name }, record) {
  const server = await startTmux({ dir: `${dir}/..`, defer: place.defer });
  const variables = Object.entries({ ...env, PS1: "$ " }).map((pair) => quoted(pair.join("=")));
  await server.call("set", "-g", "default-command", `exec env -i TERM=$TERM ${variables.join(" ")} bash --norc`);
  const alias = `tmux() { command ${server.command.map(quoted).join(" ")} "$@"; }`;
  const call = record(async (_, { command }) => {
    const { stdout } = await execute("bash", ["-c", `${alias}\n${command}`], { cwd: dir });
    return stdout.trimEnd();
  });

  let exit;
  async function shell(...commands) {
    const text = await call("bash", { command: commands.flat().join("; ") });
    exit = /exit=(\d+)/.exec(text)?.[1];
    // Ctrl-C also ends the shell's list of commands, so only its prompt comes back.
    return { text, exit: exit ?? (/^\$$/m.test(text) ? "unknown" : undefined) };
  }
  const send = (words) => `tmux send -t ${name} ${words}`;
  const look = `tmux capture-pane -pt ${name}`;
  function input({ run, line, keys }) {
    if (run) return [`tmux new -ds ${name} -x120 -y40`, send(`${quoted(`${run}; echo exit=$?`)} Enter`)];
    if (line) return send(`${typed(line)} Enter`);
    return keys ? send(keys.join(" ").replaceAll("Ctrl+C", "C-c")) : [];
  }
  const sleep = ({ run, seconds }) => `sleep ${seconds ?? (run ? START_SECONDS : TYPING_SECONDS)}`;
  return {
    act: (step) => shell(input(step), sleep(step), look),
    // If the program has ended, what is missing has scrolled away.
    again: (step) =>
      exit ? shell(`${look} -S -100`) : shell(`sleep ${Math.max(step.seconds ?? 0, START_SECONDS)}`, look),
  };
}
