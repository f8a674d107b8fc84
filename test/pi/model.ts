import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const exec = (cmd, more = {}) => ({ name: "exec_command", args: { cmd, login: false, ...more } });
export const write = (session_id, chars, more = {}) => ({ name: "write_stdin", args: { session_id, chars, ...more } });

const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : content);

/** A chat-completions server on loopback. Each answer is the next of `script`: a text, a call, or a function giving one. */
export async function scriptedModel() {
  const [script, requests] = [[], []];
  const server = createServer(async (request, response) => {
    requests.push(await json(request));
    const [id, next = "Nothing more."] = [`call_${requests.length}`, script.shift()];
    const step = typeof next === "function" ? await next() : next;
    const call = {
      index: 0,
      id,
      type: "function",
      function: { name: step.name, arguments: JSON.stringify(step.args) },
    };
    const [delta, finish_reason] = step.name ? [{ tool_calls: [call] }, "tool_calls"] : [{ content: step }, "stop"];
    const chunk = { id, choices: [{ index: 0, delta: { role: "assistant", ...delta }, finish_reason }] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const said = (role) => (requests.at(-1)?.messages ?? []).filter((each) => each.role === role).map(textOf);
  return {
    script,
    requests,
    url: `http://127.0.0.1:${server.address().port}/v1`,
    results: () => said("tool"),
    notices: () => said("user").filter((text) => text.startsWith("Session ")),
    close: () => server.close().closeAllConnections(),
  };
}
