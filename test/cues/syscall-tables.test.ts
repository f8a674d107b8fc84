import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { TABLES } from "../../src/platform/linux/syscalls.js";
import { test } from "../support/fixture.js";

const KINDS = {
  read: "read",
  readv: "read",
  splice: "read",
  sendfile: "sendfile",
  select: "select",
  pselect6: "pselect",
  poll: "poll",
  ppoll: "ppoll",
  epoll_wait: "epoll",
  epoll_pwait: "epoll",
  epoll_pwait2: "epollTimespec",
  nanosleep: "sleep",
  clock_nanosleep: "sleep",
  restart_syscall: "restart",
  io_uring_enter: "opaque",
};

/** arm64 takes its numbers from the generic table. */
const HEADERS = {
  x64: ["/usr/include/x86_64-linux-gnu/asm/unistd_64.h", "/usr/x86_64-linux-gnu/include/asm/unistd_64.h"],
  arm64: ["/usr/include/asm-generic/unistd.h"],
};

test.for(Object.keys(TABLES))("the %s table equals the kernel's header", (arch, { needs }) => {
  const header = HEADERS[arch].find(existsSync);
  needs.that(header, `the kernel's headers for ${arch}`);
  const defined = [...readFileSync(header, "utf8").matchAll(/^#define __NR(?:3264)?_(\w+)\s+(\d+)$/gm)];
  const known = defined.filter(([, name]) => name in KINDS).map(([, name, number]) => [number, KINDS[name]]);
  expect(TABLES[arch]).toEqual(Object.fromEntries(known));
});
