// Programs that ask a few questions and end.
import { fileURLToPath } from "node:url";

const script = (name) => ["node", fileURLToPath(new URL(`../programs/${name}.mjs`, import.meta.url))];
const REPOSITORY = `git init -q . && git config user.name Test && git config user.email test@example.com &&
  for n in 1 2 3; do seq $n 40 > numbers; git add numbers; git commit -qm "Commit $n"; done`;

export const questions = [
  {
    name: "npm init",
    needs: ["npm"],
    command: "npm init",
    env: { npm_config_update_notifier: "false" },
    steps: [
      { prompt: /^package name:/ },
      { send: "demo", prompt: /^version:/, output: "" },
      { send: "", prompt: "description:", output: "" },
      { send: "A demo", prompt: /^entry point:/, output: "" },
      { send: "", prompt: "test command:", output: "" },
      { keys: "Control+C", cue: "exit" },
    ],
  },
  {
    name: "git rebase -i",
    needs: ["git", "vim"],
    command: `${REPOSITORY} && git rebase -i HEAD~2`,
    env: { GIT_EDITOR: "vim --clean -n" },
    alone: true,
    steps: [
      { screen: /^pick \w+ (# )?Commit 2/ },
      { send: ":2s/pick/squash/", screen: /\nsquash / },
      { send: ":wq", screen: /combination of 2 commits/ },
      { send: ":wq", cue: "exit", output: /Successfully rebased/ },
    ],
  },
  {
    name: "git add -p",
    needs: ["git"],
    command: `${REPOSITORY} && seq 41 > numbers && git add -p`,
    alone: true,
    steps: [
      { prompt: /^\(1\/2\) Stage this hunk/, output: /\+2\n/ },
      { send: "y", prompt: /^\(2\/2\) Stage this hunk/, output: /^@@.*\+41$/s },
      { send: "n", cue: "exit" },
    ],
  },
  {
    name: "rm -i",
    command: "rm -i old",
    files: { old: "text" },
    alone: true,
    steps: [
      { prompt: /remove.*old.*\?$/, output: "" },
      { send: "y", cue: "exit", output: "" },
    ],
  },
  {
    name: "read and select",
    command: `read -p 'Name? ' x; sleep .5; select f in apple "$x"; do break; done; read -sp 'Word: ' w; echo "$f \${#w}"`,
    alone: true,
    steps: [
      { prompt: "Name?", output: "" },
      { send: "pear", prompt: "#?", output: "1) apple\n2) pear" },
      { send: "2", cue: "secret", prompt: "Word:", output: "" },
      { send: "tangerine", cue: "exit", output: "pear 9" },
    ],
  },
  {
    name: "answers said back",
    command: `for p in 'Name: ' '> '; do read -ep "$p" x; echo "$p$x"; done`,
    alone: true,
    steps: [
      { prompt: "Name:", output: "" },
      { send: "Ada", prompt: ">", output: "Name: Ada" },
      { send: "hello", cue: "exit", output: "> hello" },
    ],
  },
  {
    name: "getpass",
    needs: ["python3"],
    command: "python3 -c 'import getpass; print(len(getpass.getpass()))'",
    alone: true,
    steps: [
      { cue: "secret", prompt: "Password:", output: "" },
      { send: "tangerine", cue: "exit", output: "9" },
    ],
  },
  {
    name: "ssh-keygen",
    needs: ["ssh-keygen"],
    command: "ssh-keygen -t ed25519",
    alone: true,
    steps: [
      { prompt: /^Enter file in which/ },
      { send: "key", cue: "secret", prompt: /^Enter passphrase/, output: "" },
      { send: "tangerine", cue: "secret", prompt: /again:$/, output: "" },
      { send: "tangerine", cue: "exit", output: /^Your identification/ },
    ],
  },
  {
    name: "inquirer",
    command: script("inquirer"),
    steps: [
      { prompt: "? Name", output: "" },
      { send: "Ada", output: /❯ apple/ },
      { keys: "ArrowDown", output: /❯ banana/ },
      { keys: "Enter", cue: "secret", prompt: /Password/ },
      { send: "tangerine", prompt: "? Sure (Y/n)" },
      { send: "y", cue: "exit", output: /Ada banana 9 true$/ },
    ],
  },
  {
    name: "clack",
    command: script("clack"),
    steps: [
      { output: /Name/ },
      { send: "Ada", output: /Fetched.*● apple/s },
      { keys: "ArrowDown", output: /● banana/ },
      { keys: "Enter", cue: "secret", output: /Password/ },
      { send: "tangerine", output: /Sure/ },
      { keys: "Enter", cue: "exit", output: /Ada banana 9 true$/ },
    ],
  },
  ...["prompts", "enquirer"].map((name) => ({
    name,
    command: script(name),
    steps: [
      // Enquirer draws a cursor of its own, so its question is output.
      name === "prompts" ? { prompt: /^\? Name/, output: "" } : { output: /^\? Name/ },
      { send: "Ada", output: /[❯▸]\s+apple/ },
      { keys: "ArrowDown", output: /[❯▸]\s+banana/ },
      { keys: "Enter", cue: "secret", prompt: /Password/ },
      { send: "tangerine", cue: "exit", output: /Ada banana 9$/ },
    ],
  })),
  {
    name: "ora",
    command: script("ora"),
    steps: [
      { prompt: "Deploy?", output: "✔ Built" },
      { send: "yes", cue: "exit", output: "✔ Deployed" },
    ],
  },
];
