// Compiled against the installed package, and never run. Each expected error shows that a type is not `any`.
import { connect, type ErrorCode, type Reply, TermcueError, type Terminal } from "termcue";

const terminals = await connect({ cwd: "/" });
await using python: Terminal = await terminals.open("py", "python3");
try {
  const reply: Reply = await python.send("6 * 7", { timeoutMs: 1000, signal: AbortSignal.timeout(2000) });
  console.log(reply.output.trim(), reply.exitCode?.toFixed());
  // @ts-expect-error
  console.log((await python.wait()).cue === "no such cue");
  // @ts-expect-error
  await terminals.run("true", { timeoutMs: "soon" });
} catch (error) {
  if (error instanceof TermcueError) console.log(error.code satisfies ErrorCode);
}
