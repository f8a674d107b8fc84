import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { forEachChild, parse, type SyntaxNode } from "unbash";

/** What a node's own characters look like. Its children then paint over theirs. */
const COLOURS: Partial<Record<SyntaxNode["type"], ThemeColor>> = {
  Script: "syntaxComment",
  CompoundList: "syntaxOperator",
  Statement: "syntaxOperator",
  AndOr: "syntaxOperator",
  Pipeline: "syntaxOperator",
  Subshell: "syntaxOperator",
  BraceGroup: "syntaxOperator",
  Redirect: "syntaxOperator",
  HereString: "syntaxOperator",
  HereDoc: "syntaxOperator",
  If: "syntaxKeyword",
  For: "syntaxKeyword",
  ArithmeticFor: "syntaxKeyword",
  While: "syntaxKeyword",
  Case: "syntaxKeyword",
  Select: "syntaxKeyword",
  Function: "syntaxKeyword",
  TestCommand: "syntaxKeyword",
  Command: "text",
  Word: "text",
  SingleQuoted: "syntaxString",
  DoubleQuoted: "syntaxString",
  AnsiCQuoted: "syntaxString",
  HereDocBody: "syntaxString",
  Assignment: "syntaxVariable",
  SimpleExpansion: "syntaxVariable",
  ParameterExpansion: "syntaxVariable",
  ArithmeticExpansion: "syntaxVariable",
  CommandExpansion: "syntaxVariable",
  ProcessSubstitution: "syntaxVariable",
};

/** A command's lines in the theme's colours. A control character is shown by its picture, so that nothing can hide. */
export function colouredCommand(command: string, theme: Pick<Theme, "fg">): string[] {
  const colours = new Array<ThemeColor>(command.length).fill("text");
  const paint = (node: SyntaxNode, chosen?: ThemeColor): void => {
    // Positions in a script between escaped backticks are not the command's.
    if (node.type === "Script" && node.source !== undefined) return;
    const colour = chosen ?? (node.type === "Word" && node.text.startsWith("-") ? "syntaxType" : COLOURS[node.type]);
    if (colour) colours.fill(colour, node.pos, node.end);
    if (node.type === "Script") {
      for (let at = node.pos; at < node.end; at++) if (/[;&]/.test(command.charAt(at))) colours[at] = "syntaxOperator";
    }
    const name = node.type === "Command" ? node.name : undefined;
    forEachChild(node, (child) => paint(child, child === name ? "syntaxFunction" : undefined));
  };
  paint(parse(command));

  let [text, start] = ["", 0];
  for (let at = 1; at <= command.length; at++) {
    if (colours[at] === colours[start]) continue;
    const lines = command.slice(start, at).split("\n");
    text += lines.map((line) => theme.fg(colours[start] as ThemeColor, visible(line))).join("\n");
    start = at;
  }
  return text.split("\n");
}

const CONTROL_PICTURES = 0x2400;

const visible = (line: string): string =>
  line
    .replaceAll("\t", "  ")
    .replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (char) =>
      char < " " ? String.fromCharCode(CONTROL_PICTURES + char.charCodeAt(0)) : "\ufffd",
    );
