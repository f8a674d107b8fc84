import type { Size } from "../../protocol/keeper.js";
import type { LineDiscipline, MasterPty } from "../types/keeper.js";
import { ABI } from "./abi.js";
import { writeSome } from "./descriptors.js";
import { cFunction, scratch } from "./libc.js";
import { resizePty } from "./node-pty.js";

const poll = cFunction("int poll(void *, unsigned long, int)");
const ioctl = cFunction("int ioctl(int, unsigned long, ...)");
const tcgetattr = cFunction("int tcgetattr(int, void *)");
const tcsetattr = cFunction("int tcsetattr(int, int, void *)");
const tcflush = cFunction("int tcflush(int, int)");
const tcgetpgrp = cFunction("int tcgetpgrp(int)");

const { termios } = ABI;
const [BRKINT, ICRNL, IXANY, IMAXBEL, IUTF8] = [0x2, 0x100, 0x800, 0x2000, 0x4000];
const POLLIN = 1;

/** The keeper holds the slave side too: it shows unread input, and while it is open no output is lost to a hang-up. */
export class PosixMasterPty implements MasterPty {
  readonly maxLineBytes = ABI.maxLineBytes;

  constructor(
    private readonly master: number,
    readonly slave: number,
  ) {}

  write(data: Buffer): number {
    return writeSome(this.master, data);
  }

  resize(size: Size): void {
    resizePty(this.master, size);
  }

  foregroundGroup(): number {
    return tcgetpgrp(this.master);
  }

  lineDiscipline(): LineDiscipline {
    tcgetattr(this.master, scratch);
    const flags = scratch.readUInt32LE(termios.lflag);
    const canonical = (flags & termios.ICANON) !== 0;
    const timed = !canonical && scratch[termios.vmin] === 0;
    return {
      canonical,
      echo: (flags & termios.ECHO) !== 0,
      signals: (flags & termios.ISIG) !== 0,
      readTimeoutMs: timed ? scratch.readUInt8(termios.vtime) * 100 : undefined,
    };
  }

  /** Gives a new terminal the input modes that a terminal emulator would, so that erasing knows UTF-8. */
  setInputModes(): void {
    tcgetattr(this.slave, scratch);
    scratch.writeUInt32LE(BRKINT | ICRNL | termios.IXON | IXANY | IMAXBEL | IUTF8, 0);
    tcsetattr(this.slave, 0, scratch);
  }

  /** On Linux only `poll` first waits for input that is still on its way. On macOS `poll` does not take terminals. */
  hasUnreadInput(): boolean {
    if (ABI.FIONREAD) return ioctl(this.slave, ABI.FIONREAD, "void *", scratch) === 0 && scratch.readInt32LE(0) > 0;
    scratch.writeInt32LE(this.slave, 0);
    scratch.writeInt32LE(POLLIN, 4);
    return poll(scratch, 1, 0) > 0 && scratch.readInt16LE(6) === POLLIN;
  }

  discardUnreadInput(): void {
    tcflush(this.slave, ABI.TCIFLUSH);
  }
}
