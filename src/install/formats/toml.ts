import { parse, patch, TomlDocument } from "@decimalturn/toml-patch";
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

  set(text, section, name, entry) {
    const base = withHeader(text, `[${section}.${name}]`);
    const data = parse(base);
    data[section][name] = entry;
    return patch(base, data, { bracketSpacing: false });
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

/** Gives the entry a table of its own at the end, as Codex does. Left to itself, `patch` writes one long dotted key. */
function withHeader(text: string, header: string): string {
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  const longer = `${text}${text && (text.endsWith("\n") ? end : end + end)}${header}${end}`;
  try {
    parse(longer);
    return longer;
  } catch {
    // The entry is there already, or the section is an inline table, which no header may extend.
    return text;
  }
}
