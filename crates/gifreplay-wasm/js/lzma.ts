/**
 * Unpacks the wasm, which the build packs with LZMA. That is a seventh smaller than gzip, the only
 * format that every browser unpacks by itself. The libraries that unpack LZMA are either too large
 * to leave much of that gain, or take half a second.
 *
 * The data is a run of *literals* (single bytes) and *matches* (copies of earlier output). Each of
 * their bits is range coded with a *probability* that learns from the bits before it. This is
 * the `.lzma` format of the LZMA SDK, but only as our build writes it: with the default lc=3, lp=0
 * and pb=2, and with the length in the header.
 */

import { nextTask } from "./engine/tasks.js";

const LENGTH_OFFSET = 5;
/** After the 13 bytes of the header, and the zero that a range coder starts with. */
const CODE_OFFSET = 14;
/** The output between two pauses, which let the game draw. It takes a few milliseconds. */
const SLICE_BYTES = 1 << 15;
/** The state sums up the last few items. Below this one, the last was a literal. */
const FIRST_MATCH_STATE = 7;

type Probabilities = Uint16Array;

/** Each is the chance of a zero, out of 2048. */
const probabilities = (count: number): Probabilities => new Uint16Array(count).fill(1024);

class RangeDecoder {
  private range = 0xffffffff;
  private code: number;
  private offset = CODE_OFFSET + 4;

  constructor(private readonly input: DataView) {
    this.code = input.getUint32(CODE_OFFSET);
  }

  bit(model: Probabilities, index: number): number {
    const chance = model[index] ?? 0;
    const bound = (this.range >>> 11) * chance;
    const bit = this.split(bound, this.range - bound);
    model[index] = bit ? chance - (chance >> 5) : chance + ((2048 - chance) >> 5);
    return bit;
  }

  /** Bits that are as likely to be one as zero. */
  direct(count: number): number {
    let value = 0;
    while (count-- > 0) value = value * 2 + this.split(this.range >>> 1, this.range >>> 1);
    return value;
  }

  /** A number from its highest bit down. The bits so far choose the next one's probability. */
  tree(model: Probabilities, root: number, count: number): number {
    let node = 1;
    while (node < 1 << count) node = node * 2 + this.bit(model, root + node);
    return node - (1 << count);
  }

  /** The same, from the lowest bit up. */
  reverseTree(model: Probabilities, root: number, count: number): number {
    const reversed = this.tree(model, root, count);
    let value = 0;
    for (let bit = 0; bit < count; bit++) value = value * 2 + ((reversed >> bit) & 1);
    return value;
  }

  /** Narrows the range to the part, for a zero or for a one, that holds the code. */
  private split(zeroPart: number, onePart: number): number {
    const isOne = this.code >= zeroPart;
    this.range = isOne ? onePart : zeroPart;
    if (isOne) this.code -= zeroPart;
    if (this.range < 1 << 24) {
      this.range *= 256;
      this.code = this.code * 256 + this.input.getUint8(this.offset++);
    }
    return Number(isOne);
  }
}

class Decoder {
  readonly output: Uint8Array<ArrayBuffer>;
  position = 0;
  private readonly bits: RangeDecoder;
  private state = 0;
  /** The distances of the last four matches, latest first. */
  private readonly recent: [number, ...number[]] = [1, 1, 1, 1];
  private readonly isMatch = probabilities(12 * 4);
  private readonly isRepeat = probabilities(12);
  private readonly isOlder = probabilities(12 * 3);
  private readonly isLong = probabilities(12 * 4);
  private readonly literals = probabilities(8 * 0x300);
  private readonly newLengths = probabilities(512);
  private readonly repeatLengths = probabilities(512);
  private readonly slots = probabilities(4 * 64);
  private readonly nearBits = probabilities(128);
  private readonly alignBits = probabilities(16);

  constructor(input: DataView) {
    this.output = new Uint8Array(input.getUint32(LENGTH_OFFSET, true));
    this.bits = new RangeDecoder(input);
  }

  /** Decodes one literal or match. */
  next(): void {
    const { bits, state, recent } = this;
    const context = state * 4 + (this.position & 3);
    const followsLiteral = state < FIRST_MATCH_STATE;
    let length = 1;
    if (!bits.bit(this.isMatch, context)) {
      const byte = this.literal(followsLiteral);
      this.output[this.position++] = byte;
      this.state = Math.max(state - (state < 10 ? 3 : 6), 0);
      return;
    }
    if (!bits.bit(this.isRepeat, state)) {
      length = this.length(this.newLengths);
      recent.pop();
      recent.unshift(this.distance(length));
      this.state = followsLiteral ? 7 : 10;
    } else {
      let age = 0;
      while (age < 3 && bits.bit(this.isOlder, state * 3 + age)) age++;
      recent.unshift(...recent.splice(age, 1));
      if (age > 0 || bits.bit(this.isLong, context)) length = this.length(this.repeatLengths);
      this.state = followsLiteral ? (length > 1 ? 8 : 9) : 11;
    }
    for (; length > 0; length--, this.position++) this.output[this.position] = this.back(recent[0]);
  }

  private back(distance: number): number {
    return this.position < distance ? 0 : (this.output[this.position - distance] ?? 0);
  }

  /** After a match, the byte that would have continued it is a guide, until a bit differs. */
  private literal(followsLiteral: boolean): number {
    const root = (this.back(1) >> 5) * 0x300;
    const guide = this.back(this.recent[0]);
    let node = 1;
    for (let shift = 7, isGuided = !followsLiteral; shift >= 0; shift--) {
      const expected = (guide >> shift) & 1;
      const bit = this.bits.bit(this.literals, root + node + (isGuided ? (1 + expected) << 8 : 0));
      isGuided &&= bit === expected;
      node = node * 2 + bit;
    }
    return node & 0xff;
  }

  /** The model holds two flags, then trees for lengths 2 to 9, 10 to 17, and 18 up. */
  private length(model: Probabilities): number {
    const { bits } = this;
    const root = (this.position & 3) * 8;
    if (!bits.bit(model, 0)) return 2 + bits.tree(model, 8 + root, 3);
    if (!bits.bit(model, 1)) return 10 + bits.tree(model, 64 + root, 3);
    return 18 + bits.tree(model, 256, 8);
  }

  /** A slot gives a distance's top two bits, and how many follow them. */
  private distance(length: number): number {
    const { bits } = this;
    const slot = bits.tree(this.slots, Math.min(length - 2, 3) * 64, 6);
    if (slot < 4) return 1 + slot;
    const count = (slot >> 1) - 1;
    const top = (2 | (slot & 1)) << count;
    if (slot < 14) return 1 + top + bits.reverseTree(this.nearBits, top - slot, count);
    return 1 + top + bits.direct(count - 4) * 16 + bits.reverseTree(this.alignBits, 0, 4);
  }
}

export async function unpack(packed: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const decoder = new Decoder(new DataView(packed.buffer, packed.byteOffset, packed.length));
  const { output } = decoder;
  while (decoder.position < output.length) {
    const sliceEnd = Math.min(decoder.position + SLICE_BYTES, output.length);
    while (decoder.position < sliceEnd) decoder.next();
    await nextTask();
  }
  return output;
}
