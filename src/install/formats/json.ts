// Two libraries: jsonc-parser says where a fault is, but its edits move and drop comments; jsonc-morph's do neither.
import { type JsonObject, parse as parseTree } from "jsonc-morph";
import { type ParseError, type ParseOptions, parse, printParseErrorCode } from "jsonc-parser";
import { type Format, isTable, lineAt, Malformed } from "./format.js";

/** JSON with as much leniency as a host has. */
export function json(options: ParseOptions): Format {
  return {
    read(text) {
      const errors: ParseError[] = [];
      const value: unknown = parse(text, errors, { ...options, allowEmptyContent: true });
      if (errors[0]) throw new Malformed(lineAt(text, errors[0].offset), causeOf(errors[0], text));
      if (value === undefined) return {};
      if (isTable(value)) return value;
      throw new Malformed(lineAt(text, text.search(/\S/)), "an object is expected");
    },
    set: (text, section, name, entry) =>
      edit(text, (root) => {
        const servers = root.getIfObjectOrForce(section);
        const old = servers.get(name);
        if (old) old.setValue(entry);
        else servers.append(name, entry);
      }),
    remove: (text, section, name, tidy) =>
      edit(text, (root) => {
        root.getIfObject(section)?.get(name)?.remove();
        if (tidy && /:\s*\{\s*\}$/.test(String(root.get(section)))) root.get(section)?.remove();
      }),
  };
}

function causeOf({ error, offset }: ParseError, text: string): string {
  const code = printParseErrorCode(error);
  if (code === "InvalidCommentToken") return "the host allows no comments in this file";
  if (/,\s*[\]}]$/.test(text.slice(0, offset + 1))) return "the host allows no comma before this closing bracket";
  return code.replace(/\B[A-Z]/g, " $&").toLowerCase();
}

/** A noncharacter, which no file holds. */
const STAND_IN = "\ufdd0";

function edit(text: string, change: (root: JsonObject) => void): string {
  // jsonc-morph refuses half a surrogate pair, which JSON allows and a host writes when it cuts a saved prompt short.
  const tree = parseTree(text.replace(/\\./g, (sequence) => (sequence === "\\u" ? STAND_IN : sequence)));
  change(tree.asObjectOrForce());
  return tree.toString().replaceAll(STAND_IN, "\\u");
}
