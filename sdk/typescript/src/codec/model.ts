/** How the view codec turns bits into counts and changes, and the odds of each. */

import { evenOdds, Magnitudes, type RangeReader } from "./range.ts";

/** One number of a view, with what its past says of its next value. */
export class Cell {
  value = 0;
  /** Its last change. */
  trend = 0;
  /** A bit for each of the last eight views, the latest lowest: whether it changed. */
  history = 0;
  /** How many low bits of its errors are expected to be zero. */
  shift = 0;
  /** How many the last error that was not zero had. */
  zeros = 0;
  /** The bit length of its last error after the shift, with that error's sign. */
  size = 0;
  /** The last view that has kept it. One that keeps it twice needs a copy. */
  keptIn = 0;
}

/** `fresh` new numbers, and then `kept` of the last view's, from `skip` after the last stretch. */
export interface Stretch {
  readonly fresh: number;
  readonly skip: number;
  readonly kept: number;
}

const KINDS = 5;
/** Sizes from here up share their odds. */
const LARGE = 7;
const CONTEXTS = LARGE + 1 + 2 * KINDS;
const LEAST_SHIFT = 3;
const [HAS_STRETCH, SKIPS_BACK, KEEPS_REST] = [0, 1, 2];

export class Model {
  readonly rests = new Magnitudes(2);
  readonly changes = evenOdds(2 * 256);
  readonly #counts = new Magnitudes(3);
  readonly #flags = evenOdds(3);
  readonly #isTrend = evenOdds(KINDS);
  readonly #isFromZero = evenOdds(KINDS);
  readonly #isExact = evenOdds(CONTEXTS);
  readonly #isAligned = evenOdds(CONTEXTS);
  readonly #isNegative = evenOdds(2 * CONTEXTS);
  readonly #errors = new Magnitudes(CONTEXTS);

  /** The next one, if any. `left` of the last view's numbers follow the last one. */
  stretch(reader: RangeReader, left: number): Stretch | undefined {
    if (!reader.bit(this.#flags, HAS_STRETCH)) return undefined;
    const [fresh, distance] = [this.#counts.count(reader, 0), this.#counts.count(reader, 1)];
    const skip = distance !== 0 && reader.bit(this.#flags, SKIPS_BACK) ? -distance : distance;
    const kept = reader.bit(this.#flags, KEEPS_REST) ? left - skip : this.#counts.count(reader, 2);
    return { fresh, skip, kept };
  }

  /** Gives a cell that has changed its new value. */
  change(reader: RangeReader, cell: Cell): void {
    const kind = kindOf(cell);
    let [value, context, mayBeExact] = [cell.value, LARGE + 1 + kind, false];
    if (cell.trend !== 0 && reader.bit(this.#isTrend, kind)) {
      [value, context, mayBeExact] = [
        value + cell.trend,
        Math.min(Math.abs(cell.size), LARGE),
        true,
      ];
    } else if (cell.value !== 0 && reader.bit(this.#isFromZero, kind)) {
      [value, context, mayBeExact] = [0, context + KINDS, true];
    }
    if (mayBeExact && reader.bit(this.#isExact, context)) cell.size = 0;
    else value += this.#error(reader, cell, context);
    cell.trend = (value - cell.value) | 0;
    cell.value = value | 0;
  }

  #error(reader: RangeReader, cell: Cell, context: number): number {
    const sign = reader.bit(this.#isNegative, 2 * context + Number(cell.size < 0)) ? -1 : 1;
    const shift = cell.shift > 0 && reader.bit(this.#isAligned, context) ? cell.shift : 0;
    const sent = this.#errors.read(reader, context);
    const magnitude = sent << shift;
    cell.size = sign * (32 - Math.clz32(sent));

    const zeros = magnitude === 0 ? 0 : 31 - Math.clz32(magnitude & -magnitude);
    const both = Math.min(zeros, cell.zeros);
    if (both >= cell.shift + LEAST_SHIFT) cell.shift = both;
    else if (zeros >= LEAST_SHIFT) cell.shift = Math.min(cell.shift, zeros);
    else if (cell.zeros < LEAST_SHIFT) cell.shift = 0;
    cell.zeros = zeros;
    return sign * magnitude;
  }
}

function kindOf({ history, value }: Cell): number {
  if (history === 0) return Number(value !== 0);
  if ((history & 1) === 0) return 2;
  return (history & 2) === 0 ? 3 : 4;
}
