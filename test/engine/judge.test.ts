import { expect, test } from "vitest";
import { judge } from "../../src/engine/core/waits/judge.js";
import { newTerminal, print, type } from "./fixture.js";

const IDLE = {
  reading: "no",
  polling: false,
  runnable: false,
  pending: false,
  canonical: true,
  echo: true,
  rootInForeground: true,
};
const RAW = { canonical: false, echo: false };
const verdict = (cue, evidence, quietMs) => ({ cue, evidence, quietMs });

test.for([
  ["a lone reader is certain at once", "Name? ", { reading: "alone" }, verdict("input", "kernel", 0)],
  ["unread input is no cue", "Name? ", { reading: "alone", pending: true }, undefined],
  ["a prompt that nobody reads is no cue", "Name? ", {}, undefined],
  ["a reader with the echo off wants a secret", "", { reading: "alone", echo: false }, verdict("secret", "kernel", 0)],
  [
    "a brief look at the keyboard is a doubtful guess",
    "",
    { reading: "alone", timeoutMs: 50 },
    verdict("input", "screen", 1000),
  ],
  ["an event loop at a question is a guess", "Name? ", { reading: "shared" }, verdict("input", "screen", 150)],
  [
    "an event loop at a report of progress is a doubtful guess",
    "Compiling...",
    { reading: "shared" },
    verdict("input", "screen", 1000),
  ],
  ["an event loop on an empty line is no cue", "done\r\n", { reading: "shared" }, undefined],
  ["a spinner with a hidden cursor is no cue", "\x1b[?25l- ", { reading: "shared" }, undefined],
  [
    "in raw mode the wording tells a password",
    "Password: ",
    { ...RAW, reading: "alone" },
    verdict("secret", "screen", 0),
  ],
  [
    "a question about a password is not one",
    "Save the password (y/n)? ",
    { ...RAW, reading: "alone" },
    verdict("input", "kernel", 0),
  ],
  [
    "a full screen that polls is a guess",
    "\x1b[?1049hmenu",
    { ...RAW, polling: true },
    verdict("input", "screen", 150),
  ],
  ["an empty full screen that sleeps is no cue", "\x1b[?1049h", RAW, undefined],
])("%s", ([, output, probe, expected]) => {
  expect(judge({ ...IDLE, ...probe }, print(newTerminal(), output))).toEqual(expected);
});

test("a guess waits longer after Escape, and not at all when the answered prompt comes back", () => {
  const probe = { ...IDLE, ...RAW, reading: "shared" };
  expect(judge(probe, type(print(newTerminal(), "> "), "\x1b")).quietMs).toBe(600);
  expect(judge(probe, print(type(print(newTerminal(), "> "), "1\r"), "1\r\n1\r\n> ")).quietMs).toBe(0);
});

test("a shell is done only at a prompt that it marked, with itself in the foreground", () => {
  const mark = (kind, count, nonce = "n") => `\x1b]133;${kind};0;${nonce};${count};/\x07`;
  const prompt = (count, nonce) => `${mark("D", count, nonce)}${mark("A", count, nonce)}$ ${mark("B", count, nonce)}`;
  const probe = { ...IDLE, ...RAW, reading: "alone" };
  const shell = print(newTerminal({ shell: { kind: "bash", nonce: "n" } }), prompt(1));
  expect(judge(probe, shell)).toEqual(verdict("input", "shell", 0));
  print(type(shell, "x\r"), `x\r\n${mark("C", 1)}${prompt(2, "forged")}`);
  expect(judge(probe, shell)).toEqual(verdict("input", "kernel", 0));
  print(shell, `\r\n${prompt(2)}`);
  expect(judge(probe, shell)).toEqual(verdict("done", "shell", 0));
  expect(judge({ ...probe, rootInForeground: false }, shell).cue).toBe("input");
});
