// The one pass over all of the output: how often each shape occurs, and where the trouble is.
import type { BlockReader } from "./blocks.js";
import { messageOf, Shape, withoutTimestamp } from "./shape.js";
import { mayBeTrouble, SEVERITY, type Severity, severityOf } from "./trouble.js";

/** Bounds the memory. Past the first number, only shapes that are trouble or have a new outline are remembered. */
const MAX_SHAPES = { ordinary: 20_000, all: 30_000 };
/** Of errors that share a shape but name other files or numbers, this many may each be shown. */
export const MAX_ALIKE = 24;

/** All the lines of one exact shape. Lines count from 0. */
export interface ShapeCount {
  count: number;
  first: number;
  last: number;
  /** `doubt` is not looked for here. */
  severity: Severity;
  outline: Variety;
  /** For trouble: all the lines that say the same of other names. */
  message?: { count: number; first: number };
  /** For an error: its first few lines. */
  places?: number[];
}

/** How many different lines begin alike. */
interface Variety {
  kinds: number;
  first: number;
  firstWord?: Variety;
}

export class Statistics {
  lines = 0;
  /** How many lines are warnings or worse. */
  troubleLines = 0;
  readonly shapes = new Map<number, ShapeCount>();
  /** The offset and the first line of each block. */
  readonly blocks: { offset: number; line: number }[] = [];
  private readonly outlines = new Map<number, Variety>();
  private readonly firstWords = new Map<number, Variety>();
  private readonly messages = new Map<string, { count: number; first: number }>();
  private readonly shape = new Shape();

  static async of(reader: BlockReader): Promise<Statistics> {
    const statistics = new Statistics();
    for (let offset = 0; offset < reader.source.bytes; ) {
      const { data, next } = await reader.read(offset);
      statistics.blocks.push({ offset, line: statistics.lines });
      statistics.add(data);
      offset = next;
    }
    return statistics;
  }

  /**
   * How many lines make this one unremarkable. A shape that occurs once is no surprise among many others that begin
   * alike, as with the names of packages or tests; among thousands of a single other shape, it is.
   */
  commonness(shape: Shape): number {
    const known = this.shapes.get(small(shape.exact));
    const outline = known?.outline ?? this.outlines.get(small(shape.outline));
    return commonnessOf(known?.count ?? 1, outline);
  }

  find(shape: Shape): ShapeCount | undefined {
    return this.shapes.get(small(shape.exact));
  }

  private add(data: Buffer): void {
    const { shape, shapes } = this;
    for (let start = 0, end = 0; start < data.length; start = end, this.lines++) {
      end = shape.scan(data, start);
      const known = shapes.get(small(shape.exact)) ?? this.addShape(data, start, end - 1);
      if (!known) continue;
      known.count++;
      known.last = this.lines;
      if (!known.message) continue;
      known.message.count++;
      this.troubleLines++;
      if (known.places && known.places.length < MAX_ALIKE) known.places.push(this.lines);
    }
  }

  private addShape(data: Buffer, start: number, end: number): ShapeCount | undefined {
    const { shape, shapes, lines } = this;
    const text = mayBeTrouble(data, start, end) ? withoutTimestamp(data.toString("utf8", start, end)) : undefined;
    const found = text === undefined ? SEVERITY.none : severityOf(text);
    const severity = found >= SEVERITY.warning ? found : SEVERITY.none;
    let outline = this.outlines.get(small(shape.outline));
    if (outline) outline.kinds++;
    // A flood of lesser trouble must leave room for an error that comes after it.
    const room = severity === SEVERITY.error ? MAX_SHAPES.all : MAX_SHAPES.ordinary + (outline && !severity ? 0 : 5000);
    if (shapes.size >= room) {
      if (severity) this.troubleLines++;
      return undefined;
    }
    if (!outline) {
      const firstWord = this.firstWords.get(small(shape.firstWord)) ?? { kinds: 0, first: lines };
      firstWord.kinds++;
      outline = { kinds: 1, first: lines, firstWord };
      this.firstWords.set(small(shape.firstWord), firstWord);
      this.outlines.set(small(shape.outline), outline);
    }
    const added: ShapeCount = {
      count: 0,
      first: lines,
      last: lines,
      severity,
      outline,
      message: severity ? this.messageFor(text as string) : undefined,
      places: severity === SEVERITY.error ? [] : undefined,
    };
    shapes.set(small(shape.exact), added);
    return added;
  }

  private messageFor(text: string): { count: number; first: number } {
    const key = messageOf(text);
    const message = this.messages.get(key) ?? { count: 0, first: this.lines };
    this.messages.set(key, message);
    return message;
  }
}

export function commonnessOf(count: number, outline: Variety | undefined): number {
  return Math.max(count, outline?.kinds ?? 0, outline?.firstWord?.kinds ?? 0);
}

/** V8 keeps an integer of 31 bits in place, and would allocate a larger key. */
const small = (hash: number): number => hash >> 1;
