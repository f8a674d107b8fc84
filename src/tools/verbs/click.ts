import { quote, TermcueError } from "../../protocol/errors.js";
import { NAME, WAITING, waitingOptions, waitingParams } from "../arguments.js";
import { replyResult } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const click = defineVerb({
  name: "click",
  summary: "Click or scroll with the mouse, and wait for the next cue",
  details:
    "Give visible text, or a row and a column. With text, a row or a column chooses among its places. " +
    "Scrolling without a place is in the middle of the screen. The program must have asked for the mouse.",
  args: {
    ...NAME,
    text: { type: "string", help: "Visible text to click" },
    row: { type: "integer", value: "N", help: "The row, from 1" },
    col: { type: "integer", value: "N", help: "The column, from 1" },
    button: { type: "string", help: "left (default), middle or right" },
    scroll: { type: "string", value: "WAY", help: "Turn the wheel up or down instead" },
    count: { type: "integer", value: "N", help: "Clicks or wheel notches (default 1)" },
    ...WAITING,
  },
  positional: ["name", "text"],
  examples: ["termcue click top Quit", "termcue click editor --row 3 --col 10", "termcue click editor --scroll down"],
  tool: {
    description: "Click visible text or a cell (from 1), or scroll, in a program that uses the mouse.",
    effect: "acts",
    waits: true,
    offers: { name: "", text: "", row: "", col: "", scroll: "up or down", count: "" },
  },
  async run(values, context) {
    const mouse = {
      text: values.text,
      row: fromOne(values.row),
      col: fromOne(values.col),
      count: values.count,
      button: oneOf(values.button, "a button", ["left", "middle", "right"]),
      scroll: oneOf(values.scroll, "a way to scroll", ["up", "down"]),
    };
    const params = { terminal: { name: values.name }, mouse, ...waitingParams(values, context) };
    return replyResult(await context.client.call("click", params, waitingOptions(values, context)), context);
  },
});

function fromOne(number: number | undefined): number | undefined {
  if (number === undefined) return undefined;
  if (number >= 1) return number - 1;
  throw new TermcueError("invalidRequest", `There is no row or column ${number}. Count them from 1.`);
}

function oneOf<const Word extends string>(given: string | undefined, what: string, words: Word[]): Word | undefined {
  const word = words.find((each) => each === given?.toLowerCase());
  if (word || given === undefined) return word;
  throw new TermcueError("invalidRequest", `${quote(given)} is not ${what}. Use one of: ${words.join(", ")}.`);
}
