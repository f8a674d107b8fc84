// Tells whether a command only reads, lists and searches. A summary hides the command, so any doubt means no.
import { posix } from "node:path";
import { type AndOr, forEachChild, type PipelineNode, parse, type SyntaxNode } from "unbash";
import { type Step, stepOf } from "./programs.js";

/** Anything else is control flow, a substitution, or a here-document. */
const PLAIN = new Set<SyntaxNode["type"]>([
  ...(["Script", "Statement", "AndOr", "Pipeline", "Command", "Assignment", "Redirect", "Word"] as const),
  ...(["Literal", "Glob", "SingleQuoted", "DoubleQuoted", "AnsiCQuoted", "BraceExpansion"] as const),
]);
/** Other variables can make a program run another. */
const HARMLESS_VARIABLE = /^(LANG|LC_[A-Z]+|NO_COLOR|TZ)$/;
const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/bin\//;

/** The steps of such a command, with neighbouring reads as one; nothing for any other. */
export function exploringSteps(command: string): Step[] | undefined {
  const steps: Step[] = [];
  return script(command, { folder: "", steps }) && steps.length > 0 ? steps : undefined;
}

interface Walk {
  /** Where `cd` has led, from the command's own directory. */
  folder: string;
  steps: Step[];
}

function script(source: string, walk: Walk): boolean {
  const tree = parse(source);
  return !tree.errors?.length && isPlain(tree) && tree.commands.every(({ command }) => follow(command, walk));
}

function isPlain(node: SyntaxNode): boolean {
  let plain = PLAIN.has(node.type);
  if (node.type === "Statement") plain = !node.background;
  if (node.type === "Redirect") plain = node.operator === "<";
  if (node.type === "Assignment") plain = HARMLESS_VARIABLE.test(node.name);
  // Braces could spell an option.
  if (node.type === "Word" && /^[-{]/.test(node.value)) plain = !node.parts?.some((p) => p.type === "BraceExpansion");
  forEachChild(node, (child) => {
    plain &&= isPlain(child);
  });
  return plain;
}

function follow(node: PipelineNode | AndOr, walk: Walk, piped = false): boolean {
  if (node.type === "AndOr") {
    const inTurn = node.operators.every((operator, at) => operator === "&&" || isTrue(node.commands[at + 1]));
    return inTurn && node.commands.every((each) => follow(each, walk));
  }
  if (node.type === "Pipeline") return node.commands.every((each, at) => follow(each, { ...walk }, at > 0));
  if (node.type !== "Command" || !node.name) return false;

  const program = node.name.value.replace(SYSTEM_FOLDER, "");
  const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
  const input = node.redirects.flatMap((each) => (each.type === "Redirect" && each.target?.value) || []);
  if (/^(ba|z|da)?sh$/.test(program)) {
    const [flags, source] = [args.slice(0, -1).join(" "), args.at(-1) ?? ""];
    return !piped && /^(-l?c|-l -c)$/.test(flags) && script(source, { ...walk });
  }
  if (program === "cd") {
    walk.folder = within(walk.folder, args.at(-1) ?? "~");
    return true;
  }
  const step = stepOf(program, args, { piped, input });
  if (step && step !== "passes") add(walk, step);
  return step !== undefined;
}

const isTrue = (node: PipelineNode | undefined): boolean => node?.type === "Command" && node.name?.value === "true";

const within = (folder: string, path: string): string =>
  folder === "" || /^[/~]/.test(path) ? path : posix.join(folder, path);

function add({ steps, folder }: Walk, step: Step): void {
  const paths = step.paths.length === 0 && folder ? [folder] : step.paths.map((path) => within(folder, path));
  const last = steps.at(-1);
  if (step.verb === "Read" && last?.verb === "Read") last.paths = [...new Set([...last.paths, ...paths])];
  else steps.push({ ...step, paths });
}
