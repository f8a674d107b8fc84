import { parse, patch, stringify, TomlDocument } from "@decimalturn/toml-patch";
import { type Format, Malformed } from "./format.js";

export const toml: Format = {
  read(text) {
    try {
      return parse(text);
    } catch (error) {
      const { line, message } = error as Error & { line?: number };
      if (line === undefined) throw error;
      // The lines before the last one quote the file, which may hold a secret.
      throw new Malformed(line, message.split("\n").at(-1) as string);
    }
  },

  // A new entry is a table at the end, as Codex writes it, so that every byte before it stays.
  set(text, section, name, entry) {
    const newLine = text.includes("\r\n") ? "\r\n" : "\n";
    const gap = text && newLine.repeat(text.endsWith("\n") ? 1 : 2);
    const longer = `${text}${gap}[${section}.${name}]${newLine}${stringify(entry, { newLine, bracketSpacing: false, inlineTableStart: 0 })}`;
    try {
      parse(longer);
      return longer;
    } catch {
      // The entry is there already, or the section is an inline table, which no header may extend.
      const data = parse(text);
      data[section][name] = entry;
      return patch(text, data);
    }
  },

  // Not by `patch` where it can be helped: that also drops the comments that follow a table, up to the next one.
  remove(text, section, name) {
    const table = new TomlDocument(text).cst.find(
      (block) => block.type === "Table" && block.key.item.value.join(".") === `${section}.${name}`,
    );
    if (table?.type !== "Table") {
      const data = parse(text);
      delete data[section][name];
      return patch(text, data);
    }
    const lines = text.split(/(?<=\n)/);
    for (const { loc } of [table.key, ...table.items.filter(({ type }) => type !== "Comment")]) {
      const rest = (lines[loc.end.line - 1] as string).slice(loc.end.column).trimStart();
      lines.fill("", loc.start.line - 1, loc.end.line)[loc.end.line - 1] = rest;
    }
    const above = table.loc.start.line - 2;
    if (lines[above]?.trim() === "") lines[above] = "";
    return lines.join("");
  },
};
