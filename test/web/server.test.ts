import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { eventually } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { startWeb, test } from "./fixture.js";

async function request(url, headers = {}) {
  const [response] = await once(get(url, { headers }), "response");
  return response.resume();
}

/** Resolves with the socket, or with the status that refused it. */
function dial(web, { token = web.token, ...options } = {}) {
  const socket = new WebSocket(web.origin, token || [], { origin: web.origin, ...options });
  const messages = [];
  socket.on("message", (data) => messages.push(JSON.parse(data)));
  const received = (wanted) => eventually(() => messages.find(wanted) ?? expect.unreachable());
  const send = (message) => socket.send(JSON.stringify(message));
  onTestFinished(() => socket.terminate());
  return new Promise((resolve) => {
    socket.on("open", () => resolve({ socket, messages, received, send })).on("error", () => {});
    socket.on("unexpected-response", (_request, { statusCode }) => resolve(statusCode));
  });
}

test("a request without the token, or with a foreign Host or Origin, is refused", async ({ web }) => {
  const { statusCode, headers } = await request(web.url);
  expect(statusCode).toBe(200);
  expect(headers["content-security-policy"]).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(headers["content-security-policy"]).not.toContain("unsafe");
  expect(web.origin).toMatch(/^http:\/\/127\.0\.0\.1:/);

  const wrong = web.token.replace(/.$/, (digit) => (digit === "0" ? "1" : "0"));
  for (const path of ["/", "/main.js", `/?token=${wrong}`, "/?token=%C3%A9"])
    expect((await request(web.origin + path)).statusCode, path).toBe(401);
  for (const token of ["", wrong]) expect(await dial(web, { token })).toBe(401);

  const foreigners = [{ host: `other.test:${web.port}` }, { origin: "http://127.0.0.1:1" }, { origin: "null" }];
  for (const foreign of foreigners) {
    expect((await request(web.url, foreign)).statusCode).toBe(403);
    expect(await dial(web, { origin: foreign.origin ?? `http://${foreign.host}`, headers: foreign })).toBe(403);
  }
  expect(await dial(web, { origin: undefined })).toBe(403);

  // Any server on this host is sent the cookie, so it must open no more than the page's files.
  const [cookie] = headers["set-cookie"][0].split(";");
  expect(cookie).not.toContain(web.token);
  expect((await request(`${web.origin}/main.js`, { cookie })).statusCode).toBe(200);
  expect((await request(`${web.origin}/web.js`, { cookie })).statusCode).toBe(404);
  expect(await dial(web, { token: cookie.split("=")[1], headers: { cookie } })).toBe(401);
});

test("a page can make only its own requests, and gets a picture only when it asks", async ({ web, terminals }) => {
  await terminals.open("flood", "yes");
  const { socket, messages, received, send } = await dial(web);
  const { snapshot } = await received(({ kind }) => kind === "snapshot");
  const terminal = { name: "flood", id: snapshot.terminals[0].terminalId };
  const pictures = () => messages.filter(({ kind }) => kind === "picture");

  send({ ask: "watch", params: { view: 1, terminal } });
  await eventually(() => expect(pictures()).toHaveLength(1));
  send({ id: 1, ask: "openPane", params: { argv: ["true"] } });
  expect((await received(({ id }) => id === 1)).error.code).toBe("invalidRequest");
  send({ id: 2, ask: "apply", params: { plan: 1 } });
  expect((await received(({ id }) => id === 2)).error.code).toBe("confirmationRequired");
  expect(pictures()).toHaveLength(1);
  send({ ask: "next", params: { view: 1 } });
  await eventually(() => expect(pictures()).toHaveLength(2));

  send({ id: 3, ask: "constructor", params: {} });
  expect((await once(socket, "close"))[0]).toBe(1008);
});

test("nobody can be asked without a page, nor once a page has died without a word", async ({ place, web }) => {
  const [first, second] = await Promise.all([startOrigin(place), startOrigin(place)]);
  expect((await first.terminal("list")).error.code).toBe("permissionUnavailable");
  const { socket, received } = await dial(web, { autoPong: false });
  const closed = once(socket, "close");
  const pong = () => socket.pong();
  socket.on("ping", pong);
  await received(({ kind }) => kind === "snapshot");
  expect((await first.terminal("list")).error.code).toBe("permissionRequired");
  socket.off("ping", pong);
  await closed;
  expect((await second.terminal("list")).error.code).toBe("permissionUnavailable");
});

test("it refuses to start inside an origin, or on a port that it cannot have", async ({ place, web }) => {
  const agent = await startOrigin(place, { allow: true });
  const inside = await agent.cli(["web", "--no-open"]);
  expect(inside).toMatchObject({ status: 125, stdout: "", stderr: expect.stringContaining("[accessDenied]") });
  expect((await place.json(["web", "--port", web.port])).error.message).toContain("EADDRINUSE");
  expect((await place.json(["web", "--port", "70000"])).error.code).toBe("invalidRequest");
});

test("the browser is opened on a private file, which leads to the workspace", async ({ place, tab, needs }) => {
  needs.that(process.platform === "linux", "xdg-open");
  const [bin, record] = [join(place.root, "bin"), join(place.root, "opened")];
  mkdirSync(bin);
  writeFileSync(join(bin, "xdg-open"), `#!/bin/sh\necho "$@" > ${record}\n`, { mode: 0o755 });
  const web = await startWeb(place, [], { PATH: `${bin}:${process.env.PATH}` });
  await eventually(() => expect(readFileSync(record, "utf8")).toMatch(/\.html\n$/));
  const file = readFileSync(record, "utf8").trim();
  expect(file).not.toContain(web.token);
  expect([statSync(file).mode & 0o77, statSync(dirname(file)).mode & 0o77]).toEqual([0, 0]);

  await tab.goto(`file://${file}`);
  await tab.getByText("No terminals yet").waitFor();
  expect(tab.url()).toBe(`${web.origin}/`);
  const { entries } = await (await tab.context().newCDPSession(tab)).send("Page.getNavigationHistory");
  expect(entries.map(({ url }) => url).join()).not.toContain(web.token);
  await tab.reload();
  await tab.getByText("No terminals yet").waitFor();
  expect(existsSync(dirname(file))).toBe(false);
  expect(await web.end()).toEqual([0, null]);
});
