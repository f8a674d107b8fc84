import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/**
 * A loopback server of the Responses API, which makes these tool calls one a turn and then says that it is done.
 * `requests` collects what the agent sent, and `results()` gives what each call returned, as text.
 */
export async function scriptedModel(calls) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (!request.url.endsWith("/responses")) return response.writeHead(404).end();
    const body = await json(request);
    // In a terminal, Codex also asks for the thread's title, in a format of its own. That is no turn of the script.
    const turn = body.text?.format ? -1 : requests.push(body) - 1;
    const { input, ...call } = calls[turn] ?? {};
    const item = input
      ? { type: "function_call", call_id: `call-${turn}`, ...call, arguments: JSON.stringify(input) }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: "The script has ended." }] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of [
      { type: "response.created", response: { id: `response-${turn}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `response-${turn}` } },
    ])
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    results: () =>
      requests
        .at(-1)
        .input.filter(({ type }) => type === "function_call_output")
        .map(({ output }) => (Array.isArray(output) ? output.map(({ text }) => text).join("\n") : output)),
    close: () => server.close().closeAllConnections(),
  };
}
