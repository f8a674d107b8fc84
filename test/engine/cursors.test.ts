import fc from "fast-check";
import { expect, test } from "vitest";
import { advance, firstUnread, putBack, skipped } from "../../src/engine/core/terminal/cursor.js";
import { Cursors } from "../../src/engine/core/terminal/cursors.js";
import { property } from "../units/property.js";

const at = (offset) => ({ offset, line: 0 });
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

property(
  "whichever answers are lost, each byte arrives exactly once",
  [fc.array(fc.record({ bytes: fc.nat(5), lostAfter: fc.option(fc.nat(3)) }), { maxLength: 30 })],
  (answers) => {
    const cursor = { at: at(0), masked: 0, seq: 0 };
    const [arrived, losses] = [[], []];
    let end = 0;
    const answer = () => {
      const hidden = skipped(cursor, end).flatMap(([from, to]) => range(from, to));
      const shown = range(firstUnread(cursor).offset, end).filter((offset) => !hidden.includes(offset));
      return { shown, spans: advance(cursor, at(end), 0) };
    };
    for (const [index, { bytes, lostAfter }] of answers.entries()) {
      end += bytes;
      const { shown, spans } = answer();
      if (lostAfter === null) arrived.push(...shown);
      else losses.push({ spans, noticedAt: index + lostAfter });
      for (const loss of losses) if (loss.noticedAt === index) putBack(cursor, loss.spans);
    }
    for (const loss of losses) if (loss.noticedAt >= answers.length) putBack(cursor, loss.spans);
    expect([...arrived, ...answer().shown].sort((a, b) => a - b)).toEqual(range(0, end));
  },
);

function setUp() {
  const saves = [];
  const cursors = new Cursors(undefined, () => saves.push(1));
  const reply = (owner, offset, seq = 0) => cursors.edit(() => advance(cursors.forReply(owner), at(offset), seq));
  return { cursors, reply, saves };
}

test("a new owner starts where the last reply ended, and keeps that place once it has joined", () => {
  const { cursors, reply, saves } = setUp();
  reply("a", 10);
  cursors.join("b", 0);
  cursors.join("b", 0);
  reply("a", 20);
  expect(["a", "b", "c"].map((owner) => cursors.of(owner).at.offset)).toEqual([20, 10, 20]);
  expect(cursors.read.at.offset).toBe(0);
  expect(saves).toHaveLength(3);
});

test("a redraw makes its lines new again, unless it is a replay from before the reply", () => {
  const { cursors, reply } = setUp();
  reply("a", 10, 5);
  cursors.rewind(at(4), 5);
  expect(cursors.of("a").at.offset).toBe(10);
  cursors.rewind(at(4), 6);
  expect(cursors.of("a").at.offset).toBe(4);
});

test("the owner that has gone longest without a reply is forgotten first", () => {
  const { cursors, reply } = setUp();
  for (const number of [...range(0, 32), 0, 32]) reply(`owner-${number}`, number);
  expect([0, 1, 2].map((number) => cursors.find(`owner-${number}`) !== undefined)).toEqual([true, false, true]);
});
