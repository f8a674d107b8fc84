// The C library's constants and structure layouts that differ between POSIX systems.

const LINUX = {
  /** Null means the library that this process has loaded already, be it glibc or musl. */
  library: null as string | null,
  /** The offsets of three fields in `struct termios`, and then flags. */
  termios: { lflag: 12, vmin: 23, vtime: 22, ICANON: 2, ISIG: 1, ECHO: 8, IXON: 0x400 },
  TCIFLUSH: 0,
  /** It is set only where `poll` does not take terminals. */
  FIONREAD: undefined as number | undefined,
  POSIX_SPAWN_SETSID: 0x80,
  /** The socket option whose value starts with the peer's pid. */
  peerPid: { level: 1, option: 17, bytes: 12 },
  maxLineBytes: 4095,
};

const MACOS: typeof LINUX = {
  library: "libSystem.B.dylib",
  termios: { lflag: 24, vmin: 48, vtime: 49, ICANON: 0x100, ISIG: 0x80, ECHO: 8, IXON: 0x200 },
  TCIFLUSH: 1,
  FIONREAD: 0x4004667f,
  POSIX_SPAWN_SETSID: 0x400,
  peerPid: { level: 0, option: 2, bytes: 4 },
  maxLineBytes: 1023,
};

export const ABI = process.platform === "darwin" ? MACOS : LINUX;
