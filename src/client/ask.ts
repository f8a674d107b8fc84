import { clientPlatform } from "../platform/client.js";
import { oneLine } from "../protocol/one-line.js";
import type { Params } from "../protocol/requests.js";
import { shellQuote } from "../protocol/shell-quote.js";
import type { Reply } from "../protocol/types.js";
import { defaultStateDir } from "../store/folders.js";
import type { CallOptions, Client } from "./client.js";
import { viaOption } from "./via.js";

/** Hands a terminal to the person. The desktop is told from here, since only the caller's environment knows of one. */
export async function askPerson(
  client: Client,
  params: Params<"handOver"> & Pick<Params<"wait">, "maxTokens" | "digest">,
  options: CallOptions,
): Promise<Reply> {
  const { space, name, watched } = await client.call(
    "handOver",
    { terminal: params.terminal, message: params.message },
    options,
  );
  const usual = client.via || (!process.env.TERMCUE_HOME && client.stateDir === defaultStateDir());
  const home = usual ? "" : `TERMCUE_HOME=${shellQuote(client.stateDir)} `;
  const attach = `${home}termcue attach ${shellQuote(name)} --space ${shellQuote(space)}${viaOption(client.via)}`;
  clientPlatform.notify(
    `termcue: ${name} needs you`,
    `${oneLine(params.message ?? "An agent has handed you a terminal.")}\n${attach}`,
  );
  // Unless someone is watching, this returns the user cue at once.
  const { terminal, maxTokens, digest } = params;
  const reply = await client.call("wait", { terminal, maxTokens, digest }, options);
  return watched || !reply.personInControl ? reply : { ...reply, attach };
}
