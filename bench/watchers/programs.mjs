// Real watchers and servers. `broken(word)` and `mended(word)` give the text of `file`. A broken round must show its
// word, and a mended one `ok`, or else its word. `polls` marks those that the kernel cannot tell from a build.

const script = {
  broken: (word) => `${word}();\n`,
  mended: (word) => `console.log("${word}");\n`,
};
const unitTest = {
  broken: (word) => `it("adds", () => { throw new Error("${word}"); });\n`,
  mended: (word) => `it("adds ${word}", () => {});\n`,
};
const bundle = {
  broken: (word) => `import "./${word}.js";\n`,
  mended: script.mended,
};

/** The rules were fitted to these. */
export const TUNED = [
  {
    name: "tsc",
    command: () => "tsc --watch --noEmit",
    files: { "tsconfig.json": '{"compilerOptions":{"types":[],"lib":["es5"]}}' },
    file: "a.ts",
    broken: (word) => `export const a: number = ${word};\n`,
    mended: (word) => `export const ${word} = 1;\n`,
    ok: /Found 0 errors/,
  },
  { name: "vitest", command: () => "vitest --watch --globals", file: "a.test.js", ...unitTest, ok: /PASS +Waiting/ },
  {
    name: "nodemon",
    command: (port) => `PORT=${port} nodemon server.js`,
    file: "server.js",
    broken: script.broken,
    mended: (word) =>
      `require("http").createServer().listen(process.env.PORT, "127.0.0.1", () => console.log("${word}"));`,
  },
  { name: "node", command: () => "node --watch a.js", file: "a.js", ...script },
  {
    name: "flask",
    needs: "python3 -c 'import flask, watchdog'",
    command: (port) => `python3 -B -m flask --debug run --port ${port}`,
    file: "app.py",
    broken: (word) => `import ${word}\n`,
    mended: (word) => `import flask\napp = flask.Flask("a")\nprint("${word}")\n`,
  },
  {
    name: "entr-gcc",
    needs: "command -v entr && command -v gcc",
    command: () => "echo a.c | entr -s 'gcc a.c -o ../a && ../a'",
    file: "a.c",
    broken: (word) => `int main() { return ${word}; }\n`,
    mended: (word) => `#include <stdio.h>\nint main() { puts("${word}"); }\n`,
  },
  {
    name: "esbuild",
    polls: true,
    command: () => "esbuild a.js --bundle --outfile=../out.js --watch",
    file: "a.js",
    ...bundle,
    ok: /build finished/,
  },
];

/** These were first run when the rules were final. */
export const HELD_OUT = [
  {
    name: "jest",
    command: () => "jest --watchAll",
    file: "a.test.js",
    ...unitTest,
    ok: /1 passed, 1 total.*Watch Usage/s,
  },
  { name: "mocha", command: () => "mocha --watch a.test.js", file: "a.test.js", ...unitTest, ok: /1 passing/ },
  {
    name: "webpack",
    command: () => "webpack --watch --mode development ./a.js -o ../out",
    file: "a.js",
    ...bundle,
    ok: /compiled successfully/,
  },
  {
    name: "sass",
    command: () => "sass --watch a.scss ../a.css",
    file: "a.scss",
    broken: (word) => `a { color: $${word}; }\n`,
    mended: (word) => `.${word} { color: red; }\n`,
    ok: /Compiled a.scss/,
  },
  {
    name: "uvicorn",
    needs: "python3 -c 'import uvicorn'",
    command: (port) => `python3 -B -m uvicorn app:app --reload --lifespan off --port ${port}`,
    file: "app.py",
    broken: (word) => `${word}()\n`,
    mended: (word) => `async def app(scope, receive, send): pass\nprint("${word}")\n`,
  },
  {
    name: "hugo",
    needs: "command -v hugo",
    command: (port) => `hugo server --port ${port}`,
    files: { "config.toml": 'disableKinds = ["taxonomy", "term"]\n' },
    file: "layouts/index.html",
    broken: (word) => `{{ ${word} }}\n`,
    mended: (word) => `<p>${word}</p>\n`,
    ok: /Total in/,
  },
  {
    name: "watchexec-rustc",
    needs: "command -v watchexec && rustc --version",
    command: () => "watchexec -e rs 'rustc a.rs -o ../a && ../a'",
    file: "a.rs",
    broken: (word) => `fn main() { ${word}(); }\n`,
    mended: (word) => `fn main() { println!("${word}"); }\n`,
  },
];
