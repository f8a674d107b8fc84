import { join } from "node:path";
import { ROOT } from "../../support/fixture.js";

const serving = (output) => [
  { cue: "listening", output },
  { keys: "Control+C", cue: "exit" },
];

export const servers = (port) => [
  {
    name: "vite",
    command: ["node", join(ROOT, "node_modules/vite/bin/vite.js"), "--host", "127.0.0.1", "--port", String(port)],
    needs: ["lsof"],
    files: { "index.html": "<p>Hello</p>" },
    steps: serving(/Local: +http/),
  },
  {
    name: "http.server",
    needs: ["python3", "lsof"],
    command: "python3 -m http.server --bind 127.0.0.1 0",
    steps: serving(/^Serving HTTP/),
  },
  {
    name: "node server",
    needs: ["lsof"],
    command: [
      "node",
      "-e",
      "setTimeout(() => http.createServer().listen(0, '127.0.0.1', () => console.log('up')), 500)",
    ],
    steps: serving("up"),
  },
];
