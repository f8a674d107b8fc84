import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { freePort } from "../cues/hosts.js";
import { BIN, eventually, execute, isAlive } from "../support/fixture.js";
import { over, script, test } from "./fixture.js";

/** sshd as root wants a folder in /run, and gets one that nobody else sees. */
const AS_ROOT = ["unshare", "-m", "sh", "-c", 'mount -t tmpfs none /run && mkdir /run/sshd && exec "$@"', "sh"];

/** An sshd on loopback that lets this user in by a key of the test's own, to the far machine, after a banner. */
async function startSshd({ far, terminals, needs }) {
  const [sshd, keygen, ssh] = ["sshd", "ssh-keygen", "ssh"].map(needs);
  const prefix = process.getuid() === 0 ? AS_ROOT : [];
  if (prefix.length > 0)
    needs.that((await execute(prefix[0], [...prefix.slice(1), "true"])).status === 0, "unshare -m");
  const [port, key, banner] = [await freePort(), join(far.home, "key"), join(far.home, "banner")];
  execFileSync(keygen, ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  writeFileSync(banner, "Authorized use only\n");
  const login = script(
    join(far.home, "login"),
    `printf 'You have mail'; exec ${far.via} sh -c "$SSH_ORIGINAL_COMMAND"`,
  );
  const settings = [
    `ListenAddress=127.0.0.1:${port}`,
    "PidFile=none",
    "StrictModes=no",
    `AuthorizedKeysFile=${key}.pub`,
    `Banner=${banner}`,
    `ForceCommand=${login}`,
    `SetEnv=HOME=${far.home}`,
    "PermitUserRC=no",
  ];
  const options = settings.flatMap((setting) => ["-o", setting]);
  const server = await terminals.open("sshd", [...prefix, sshd, "-De", "-f", "/dev/null", "-h", key, ...options]);
  await server.expect("Server listening");
  const trusting = "-o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null";
  const to = (how) => `${ssh} -F /dev/null ${trusting} -p ${port} ${how} 127.0.0.1`;
  const shared = to(`-i ${key} -o ControlMaster=auto -o ControlPersist=60 -S ${far.home}/shared`);
  return { shared, via: to(`-i ${key}`), byPassword: to("-o PubkeyAuthentication=no") };
}

test("over a real ssh", async ({ far, terminals, needs, place }) => {
  const { via, shared, byPassword } = await startSshd({ far, terminals, needs });
  const pidFile = join(far.home, "ssh.pid");
  const pid = () => Number(readFileSync(pidFile, "utf8"));
  const remote = await over(`echo $$ > ${pidFile}; exec ${via}`);
  try {
    const shell = await remote.open("sh");
    expect(await shell.run("n=1; pwd")).toMatchObject({ cue: "done", output: far.home });
    process.kill(pid(), "SIGKILL");
    expect((await shell.run("echo $((++n))")).output).toBe("2");
    for (const count of ["3", "4"])
      expect((await place.json(["run", "--via", shared, "--in", "sh", "echo $((++n))"])).output).toBe(count);
    expect((await execute("sh", ["-c", shared.replace(" ", " -O exit ")])).stderr).toContain("Exit request sent");
    remote.close();
    await eventually(() => expect(isAlive(pid())).toBe(false));
  } finally {
    await place.cli(["stop", "--force", "--via", via]);
  }

  expect((await place.json(["ls", "--via", `${via} PATH=/nowhere`])).error).toMatchObject({
    code: "bridgeNotFound",
    message: expect.stringMatching(/It said: .*termcue: .*not found/),
  });

  // An MCP server with a terminal, where ssh would ask for the password.
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const requests = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "ls", arguments: {} } },
  ].map((request) => JSON.stringify({ jsonrpc: "2.0", ...request }));
  writeFileSync(join(place.dir, "requests"), `${requests.join("\n")}\n`);
  const mcp = await terminals.open("mcp", [
    "sh",
    "-c",
    'cat requests - | "$@"',
    "sh",
    "node",
    BIN,
    "mcp",
    "--via",
    byPassword,
  ]);
  await mcp.expect(/\[loginFailed\].*\n/);
  const answers = (await mcp.read())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers[1].result.content[0].text).toMatch(/could not log in.*Permission denied/);
});
