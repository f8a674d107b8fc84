import assert from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import headless from "@xterm/headless";
import { Display } from "../../src/screen/display.js";
import { resize } from "../../src/screen/emulator.js";
import { UNICODE } from "../../src/screen/width.js";
import { cut } from "../units/property.js";

const lineEnds = (data) => data.toString("latin1").split("\n").length - 1;

/** Drives a Display as the engine does, and checks each change to the log on the way. */
export class Player {
  log = Buffer.alloc(0);
  answers = "";
  marks = [];

  constructor(size, pipe = false) {
    this.pipe = pipe;
    this.start({ screen: { size, snapshot: "" } });
  }

  start(state) {
    this.display = new Display(state, this.pipe, (mark) => this.marks.push(mark));
  }

  /** What a new engine does with a checkpoint. */
  recover() {
    this.start(JSON.parse(JSON.stringify(this.display.state)));
  }

  /** A step is output or a new size. */
  play(steps, lengths = [Infinity], afterChunk = () => {}) {
    for (const step of steps) {
      if (step.cols) this.display.resize(step);
      for (const chunk of step.cols ? [] : cut(step, lengths)) {
        this.apply(this.display.write(chunk).change);
        this.answers += this.display.screen.takeAnswers();
        afterChunk(this);
      }
    }
    return this;
  }

  finish() {
    this.apply(this.display.finish());
    return this.log.toString();
  }

  get terminal() {
    return this.display.screen.current().terminal;
  }

  apply({ offset, data, rewritten }) {
    const before = this.log;
    assert(offset <= before.length && isUtf8(Buffer.concat([before.subarray(0, offset), data])));
    this.log = Buffer.concat([before.subarray(0, offset), data]);
    assert.deepEqual(this.display.transcript.end, { offset: this.log.length, line: lineEnds(this.log) });
    if (before.equals(this.log.subarray(0, before.length))) return assert.equal(rewritten, undefined);
    const intact = before.subarray(
      0,
      before.findIndex((byte, at) => byte !== this.log[at]),
    );
    assert.deepEqual(rewritten, { offset: intact.lastIndexOf(10) + 1, line: lineEnds(intact) });
  }
}

/** xterm with every byte and no shortcut. It shares only the table of widths and the way of resizing. */
export function emulate(size, pipe, steps) {
  const options = { scrollback: 0, allowProposedApi: true, logLevel: "off", windowOptions: { getWinSizeChars: true } };
  const terminal = new headless.Terminal({ ...size, ...options, convertEol: pipe });
  terminal.unicode.register(UNICODE);
  terminal.unicode.activeVersion = UNICODE.version;
  const result = { terminal, answers: "", write: (data) => terminal._core.writeSync(data) };
  terminal.onData((text) => {
    result.answers += text;
  });
  for (const step of steps) step.cols ? resize(terminal, step) : result.write(step);
  return result;
}

const FLAGS = "isBold isDim isItalic isUnderline isBlink isInverse isInvisible isStrikethrough isOverline".split(" ");

function exactly(cell) {
  const colours = [cell.getFgColorMode(), cell.getFgColor(), cell.getBgColorMode(), cell.getBgColor()];
  return `${cell.getChars()}/${cell.getWidth()}/${colours}/${FLAGS.filter((flag) => cell[flag]())}`;
}

/** Leaves out what cannot be seen: how a colour was spelled, and all but the background of a blank. */
export function visibly(cell) {
  const background = `${cell.isBgRGB()},${cell.getBgColor()}`;
  if (cell.getChars().trim() === "") return background;
  return `${cell.getChars()}/${background}/${cell.isFgRGB()},${cell.getFgColor()}/${FLAGS.filter((flag) => cell[flag]())}`;
}

export function dump(terminal, describe = exactly) {
  const { active, normal } = terminal.buffer;
  const cells = (buffer) =>
    Array.from({ length: terminal.rows }, (_, row) => {
      const line = buffer.getLine(row);
      const described = Array.from({ length: terminal.cols }, (_, col) => describe(line.getCell(col)));
      return `${line.isWrapped ? "wrapped " : ""}${described.join(" ")}`;
    });
  return {
    type: active.type,
    cursor: [active.cursorY, active.cursorX],
    active: cells(active),
    normal: cells(normal),
    modes: terminal.modes,
    hidden: terminal._core.coreService.isCursorHidden,
    mouse: terminal._core.coreMouseService.activeEncoding,
  };
}

export function rowsOf({ buffer: { active }, rows }) {
  const texts = Array.from({ length: rows }, (_, row) => active.getLine(row).translateToString().trimEnd());
  return texts.join("\n").trimEnd();
}
