import { eventsOf } from "../../client/events.js";
import { eventText } from "../text/news.js";
import { defineVerb } from "../verb.js";

export const events = defineVerb({
  name: "events",
  summary: "Print a line whenever a terminal of this space ends or begins to ask",
  details:
    "It starts with those that no reply has given yet, takes no output from anyone, and runs until it is interrupted.",
  args: {},
  positional: [],
  examples: ["termcue events", "termcue events --json"],
  async run(_values, { client, stream }) {
    for await (const event of eventsOf(client, {}))
      if (!(await stream?.({ data: event, text: eventText(event) }))) break;
    return { data: undefined, text: "" };
  },
});
