import { expect, test } from "vitest";
import { colouredCommand } from "../../src/pi/shell/colours.js";
import { exploringSteps } from "../../src/pi/shell/exploring.js";

const summary = (command) =>
  exploringSteps(command)
    ?.map(({ verb, query, paths }) => [verb, query, ...paths].filter(Boolean).join(" "))
    .join("; ");

test.each([
  ["cat app.rs lib.rs", "Read app.rs lib.rs"],
  ["sed -n '1,20p;/a/,$p' a; head -n 5 b\ntail -20 a", "Read a b"],
  ["cd src && nl -ba x.ts | sed -n 3,9p | sed 's/a/b/g'", "Read src/x.ts"],
  ["bash -lc 'cd a; ls -la' && tree -L 2", "List a; List"],
  ["rg -n -g '*.ts' -C2 'a > b' src | sort | uniq -c | awk '{print $1}'", "Search a > b src"],
  ["grep -rn -e one --include '*.c' . || true", "Search one ."],
  ["git grep -n needle -- lib", "Search needle lib"],
  ["rg --files src | wc -l", "List src"],
  ["fd -e ts main src; find . -name '*.md'; find lib -type f", "Search main src; Search *.md .; List lib"],
  ["LC_ALL=C wc -l < 'a b'", "Read a b"],
])("%j is summed up", (command, steps) => expect(summary(command)).toBe(steps));

test.each([
  "cat a > b",
  "cat a >> b",
  "ls 2>/dev/null",
  "ls &> x",
  "cat a | tee b",
  "cat <<E\nx\nE",
  "sed -i s/a/b/ f",
  "sed -ni 1p f",
  "sed --in-pl 1p f",
  "sed -n '1w out' f",
  "sed s/a/b/e f",
  "sed -n 1p f -i",
  "find . -delete",
  "find . -exec rm {} +",
  "find . -fprint x",
  "find . -{delete,print}",
  "fd a -x rm",
  "fd -HX rm",
  "sort -o a b",
  "uniq a b",
  "tree -o x",
  "rg --pre=./x a",
  "git grep -O a",
  "git -c a=b grep x",
  "tail -f log",
  "awk '{print > \"x\"}' a",
  "awk 'BEGIN{system(\"x\")}' a",
  "ls | xargs rm",
  "ls | sh",
  "./cat a",
  "PATH=. ls",
  "for f in *; do cat f; done",
  "if ls; then ls; fi",
  "ls || cat a",
  "(ls)",
  "ls &",
  "! ls",
  "cat $(ls)",
  'cat "`ls`"',
  "cat <(ls)",
  "cat $FILE",
  "bash -c 'ls > a'",
  "ls && rm a",
  "cat 'open",
  "cat",
  "cd a",
  "",
])("%j stays a plain command", (command) => expect(summary(command)).toBeUndefined());

test("a command is coloured by its syntax, and its control characters show", () => {
  const theme = { fg: (colour, text) => (colour === "text" ? text : `<${colour.slice(6)} ${text}>`) };
  expect(colouredCommand("ls -l 'a\x1b' | wc $X", theme)).toEqual([
    "<Function ls> <Type -l> <String 'a␛'><Operator  | ><Function wc> <Variable $X>",
  ]);
});
