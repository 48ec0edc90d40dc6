/** The reading side of the view codec's binary range coder. */

/** For each of several bits, the odds that it is 0, in 65,536ths. */
export type Odds = Uint16Array;

const EVEN = 0x8000;
const LEAST_RANGE = 2 ** 24;

export function evenOdds(count: number): Odds {
  return new Uint16Array(count).fill(EVEN);
}

export class RangeReader {
  readonly #bytes: Uint8Array;
  #next = 0;
  #code = 0;
  #range = 0xffff_ffff;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    while (this.#next < 4) this.#takeByte();
  }

  /** Reads a bit by the odds at `place`, which then learn from it. */
  bit(odds: Odds, place: number): boolean {
    const ofZero = odds[place] ?? EVEN;
    const bit = this.fixedBit(ofZero);
    odds[place] = bit ? ofZero - (ofZero >> 6) : ofZero + ((0xffff - ofZero) >> 6);
    return bit;
  }

  /** Reads a bit whose odds never change. */
  fixedBit(ofZero = EVEN): boolean {
    const split = (this.#range >>> 16) * ofZero;
    const bit = this.#code >= split;
    if (bit) this.#code -= split;
    this.#range = bit ? this.#range - split : split;
    for (; this.#range < LEAST_RANGE; this.#range *= 256) this.#takeByte();
    return bit;
  }

  #takeByte(): void {
    this.#code = ((this.#code << 8) | (this.#bytes[this.#next++] ?? 0)) >>> 0;
  }
}

/** The odds for a number from 1 up, in each of several contexts. */
export class Magnitudes {
  readonly #isLonger: Odds;
  readonly #secondBit: Odds;

  constructor(contexts: number) {
    this.#isLonger = evenOdds(contexts * 32);
    this.#secondBit = evenOdds(contexts * 32);
  }

  read(reader: RangeReader, context: number): number {
    let lowBits = 0;
    while (lowBits < 31 && reader.bit(this.#isLonger, context * 32 + lowBits)) lowBits += 1;
    if (lowBits === 0) return 1;
    let number = 2 + Number(reader.bit(this.#secondBit, context * 32 + lowBits));
    while (--lowBits > 0) number = 2 * number + Number(reader.fixedBit());
    return number;
  }

  /** A number from 0 up. */
  count(reader: RangeReader, context: number): number {
    return this.read(reader, context) - 1;
  }
}
