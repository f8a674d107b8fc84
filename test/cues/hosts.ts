// The servers and the user that some programs of the corpus talk to. Each is undone when the test ends.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { complete, findProgram } from "../support/programs.js";

const DEBIAN_POSTGRES = "/usr/lib/postgresql";
const SLOW = { timeoutMs: 90_000 };

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs `use` with the folder that holds the socket of a new server. */
export async function withPostgres(terminals, needs, use) {
  const version = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).at(-1) : "";
  const [initdb, postgres] = ["initdb", "postgres"].map(
    (name) => findProgram(join(DEBIAN_POSTGRES, version, "bin", name)) ?? needs(name),
  );
  const folder = mkdtempSync(join(tmpdir(), "termcue-pg-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  // PostgreSQL refuses to run as root.
  const as = process.getuid() === 0 ? `${needs("setpriv")} --reuid nobody --regid nogroup --clear-groups` : "";
  if (as) execFileSync("chown", ["nobody", folder]);
  const command = `${as} ${initdb} --no-sync -A trust -U corpus data &&
    exec ${as} ${postgres} -D data -k ${folder} -c listen_addresses= -c fsync=off`;
  const server = await terminals.open("postgres", command, { cwd: folder });
  await server.expect("ready to accept connections", SLOW);
  try {
    await use(folder);
  } finally {
    await server.press("Control+C");
    await server.waitForExit(SLOW);
  }
}

/** A new user who may run `id` through sudo, and an sshd on loopback that admits only that user. */
export async function startLogins(terminals, needs, folder) {
  needs.root("to add a user");
  needs.that(complete, "TERMCUE_TEST_COMPLETE=1, since it adds a user");
  const [sshd, keygen, useradd, userdel, chpasswd] = ["sshd", "ssh-keygen", "useradd", "userdel", "chpasswd"].map(
    needs,
  );
  for (const name of ["ssh", "sudo", "setpriv"]) needs(name);
  const [user, password] = [`termcue${randomBytes(4).toString("hex")}`, randomBytes(12).toString("hex")];
  execFileSync(useradd, ["--no-create-home", "--no-log-init", "--home-dir", "/", "--shell", "/bin/sh", user]);
  // Forced, since the end of a login may still be under way.
  onTestFinished(() => void execFileSync(userdel, ["--force", user], { stdio: "ignore" }));
  execFileSync(chpasswd, { input: `${user}:${password}` });

  const rule = `/etc/sudoers.d/${user}`;
  // With `fqdn`, sudo would ask a name server about this host.
  const defaults = `Defaults:${user} !lecture, !fqdn, timestamp_timeout=0`;
  writeFileSync(rule, `${defaults}\n${user} ALL=(root) /usr/bin/id\n`, { mode: 0o440 });
  onTestFinished(() => rmSync(rule));
  const madeForSshd = mkdirSync("/run/sshd", { recursive: true });
  if (madeForSshd) onTestFinished(() => rmSync(madeForSshd, { recursive: true }));

  const [port, key] = [await freePort(), join(folder, "host-key")];
  execFileSync(keygen, ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  const settings = [`ListenAddress=127.0.0.1:${port}`, `AllowUsers=${user}`, "PidFile=none", "PrintMotd=no"];
  const options = settings.flatMap((setting) => ["-o", setting]);
  const server = await terminals.open("sshd", [sshd, "-De", "-f", "/dev/null", "-h", key, ...options]);
  await server.expect("Server listening", SLOW);
  return { user, password, port };
}
