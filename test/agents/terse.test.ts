import { expect } from "vitest";
import { tidy } from "../../src/tools/text/tidy.js";
import { test } from "../support/mcp.js";

test("a question gets no advice that the tools give already, but a password does", async ({ host, place }) => {
  const { text } = await host();
  const command = "read -p 'One? '; read -p 'Two? '; read -sp 'Password: '";
  expect(await text("open", { name: "form", command, cwd: place.dir })).toMatch(/^\[input\?? at "One\?"\]$/);
  expect(await text("send", { name: "form", text: "a" })).toMatch(/^\[input\?? at "Two\?"\]$/);
  expect(await text("send", { name: "form", text: "b" })).toMatch(/^\[secret.*Next: ask form\]$/);
});

test("a menu loses its rail, and a tree or a table keeps its lines", () => {
  const tidied = (reply, text) => tidy(reply, text.split("\n")).join("\n");
  const menu = "\n┌  Setup\n│\n◆  Colour?\n│  ● Red\n│  ○ Blue\n└";
  expect(tidied({ cue: "input" }, menu)).toBe("Setup\n◆  Colour?\n● Red\n○ Blue");
  expect(tidied({ cue: "exit" }, menu)).toBe(menu.trimStart());
  for (const drawing of ["├── a\n│   └── b\n└── c", "├─ a\n│  └─ b\n└─ c", "┌───┐\n│ 1 │\n└───┘"])
    expect(tidied({ cue: "input" }, drawing)).toBe(drawing);
});
