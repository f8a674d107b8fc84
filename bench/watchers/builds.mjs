// Real builds and test runs that look like a watcher or a server for a while. Each must end with `exitCode`, by default 0.
// They get a free port below the system's own range, and the address of a loopback server that is slow to answer.

const PAUSE = "const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));";

/** The rules were fitted to these. */
export const TUNED = [
  {
    name: "playwright",
    needs: "command -v chromium",
    command: () => 'BROWSER="$(command -v chromium)" node --test a.test.mjs',
    files: {
      "a.test.mjs": `import { createServer } from "node:http";
        import test from "node:test";
        import { chromium } from "playwright-core";
        const server = createServer((_, response) => response.end("<button>Go</button>")).listen(0, "127.0.0.1");
        const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
        const browser = await chromium.launch({ executablePath: process.env.BROWSER, args });
        for (const name of ["first", "second"])
          await test(name, async () => {
            const page = await browser.newPage();
            await page.goto("http://127.0.0.1:" + server.address().port);
            await page.waitForTimeout(3000);
          });
        await browser.close();
        server.close();`,
    },
  },
  {
    name: "node-test",
    command: () => "node --test a.test.js",
    exitCode: 1,
    files: {
      "a.test.js": `${PAUSE}
        require("node:test")("serves", async () => {
          require("net").createServer().listen(0, "127.0.0.1").unref();
          await pause(3000);
          throw new Error("no answer");
        });`,
    },
  },
  {
    name: "make",
    needs: "command -v make && command -v curl && command -v gcc",
    command: (_, url) => `make URL=${url}`,
    files: {
      Makefile: "a: a.c\n\tcurl --noproxy '*' -s -o data $(URL)\n\tsleep 2\n\tgcc a.c -o a\n",
      "a.c": "int main() {}\n",
    },
  },
  {
    name: "pytest",
    needs: "python3 -c 'import pytest, watchdog'",
    command: () => "python3 -m pytest -v",
    files: {
      "test_a.py": `import socket, time, watchdog.events, watchdog.observers
def test_watch():
    observer = watchdog.observers.Observer()
    observer.schedule(watchdog.events.FileSystemEventHandler(), ".")
    observer.start()
    time.sleep(2)
def test_serve():
    with socket.create_server(("127.0.0.1", 0)):
        time.sleep(2)
`,
    },
  },
  {
    name: "vitest-run",
    command: (port) => `PORT=${port} vitest run --globals`,
    files: {
      "a.test.js": `import { createServer } from "node:http";
        ${PAUSE}
        it("answers slowly", async () => {
          const server = createServer((_, response) => pause(3000).then(() => response.end()));
          server.listen(process.env.PORT, "127.0.0.1");
          await fetch("http://127.0.0.1:" + process.env.PORT);
          server.close();
        }, 60_000);`,
    },
  },
];

/** These were first run when the rules were final. */
export const HELD_OUT = [
  {
    name: "jest-run",
    command: (port) => `PORT=${port} jest --forceExit`,
    files: {
      "a.test.js": `${PAUSE}
        const url = "http://127.0.0.1:" + process.env.PORT;
        beforeAll((done) => {
          require("http").createServer((_, response) => response.end()).listen(process.env.PORT, "127.0.0.1", done);
          console.log("Test server at " + url);
        });
        it.each([1, 2])("answers %i", () => fetch(url).then(() => pause(1500)), 60_000);`,
    },
  },
  {
    name: "mocha-run",
    command: () => "mocha --timeout 60000 --exit a.test.js",
    files: {
      "a.test.js": `${PAUSE}
        before(() => void require("fs").watch("."));
        for (const name of ["first", "second", "third"]) it(name, () => pause(1500));`,
    },
  },
  {
    name: "npm-install",
    command: (_, url) =>
      `npm install --no-audit --no-fund --no-update-notifier --cache ../cache --noproxy 127.0.0.1 ${url}/a.tgz`,
  },
  {
    name: "cargo-test",
    needs: "cargo --version",
    command: () => "cargo test --offline --lib",
    files: {
      "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": `#[test]
        fn serves() {
          let _server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
          std::thread::sleep(std::time::Duration::from_secs(3));
        }`,
    },
  },
  {
    name: "java",
    needs: "command -v javac",
    command: () => "javac A.java && java A",
    files: {
      "A.java": `import java.nio.file.*;
        class A {
          public static void main(String[] args) throws Exception {
            Path.of(".").register(FileSystems.getDefault().newWatchService(), StandardWatchEventKinds.ENTRY_CREATE);
            try (var server = new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
              System.out.println("Testing");
              Thread.sleep(3000);
            }
          }
        }`,
    },
  },
];
