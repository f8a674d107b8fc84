// termcue's own shell, whose prompt marks give cues the evidence "shell". A program without a command opens it.

export const shells = [
  {
    name: "termcue's shell",
    steps: [
      { prompt: "$" },
      { send: "echo one", cue: "done", output: "one" },
      { send: "sleep 1; echo slept", cue: "done", output: "slept" },
      // What looks like the shell's prompt is only output while a command runs.
      { send: "printf '$ '; sleep 1; echo late", cue: "done", output: /late/, blind: ["portable"] },
      { send: "read -p 'Name? ' name; sleep 1; echo \"hello $name\"", prompt: "Name?", alone: true },
      { send: "Ada", cue: "done", output: "hello Ada" },
    ],
  },
];
