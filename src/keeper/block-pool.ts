import { KiB, MiB } from "../protocol/limits.js";

const BLOCK_BYTES = 256 * KiB;
/** Less than this is no bulk output, and not worth a block. */
const SMALL_BYTES = 2 * KiB;
/** This is enough for one flood from checkpoint to checkpoint. */
const SPARE_BLOCKS = (8 * MiB) / BLOCK_BYTES;

const spare: Buffer[] = [];

/**
 * Holds bulk output in memory that is used again. An ordinary buffer that lives until the next checkpoint is freed only
 * by a full garbage collection, and V8 lets 64 MB of them gather before it starts one.
 */
export class BlockPool {
  private blocks: Buffer[] = [];
  /** How much of the last block is taken. */
  private filled = 0;

  /** Returns the same bytes, valid until `freeAllBut` leaves them out. */
  keep(data: Buffer): Buffer {
    if (data.length < SMALL_BYTES || data.length > BLOCK_BYTES) return data;
    let block = this.blocks.at(-1);
    if (!block || this.filled + data.length > BLOCK_BYTES) {
      block = spare.pop() ?? Buffer.allocUnsafeSlow(BLOCK_BYTES);
      this.blocks.push(block);
      this.filled = 0;
    }
    const start = this.filled;
    this.filled += data.copy(block, start);
    return block.subarray(start, this.filled);
  }

  /** Frees the blocks before the first one that holds any of these. */
  freeAllBut(needed: Buffer[]): void {
    const memory = new Set(needed.map(({ buffer }) => buffer));
    const first = this.blocks.findIndex(({ buffer }) => memory.has(buffer));
    const freed = this.blocks.splice(0, first < 0 ? this.blocks.length : first);
    spare.push(...freed.slice(0, SPARE_BLOCKS - spare.length));
  }
}
