/** Little-endian integers and protobuf varints, in and out of byte arrays. */

import { bytesToHex } from "@noble/hashes/utils.js";

export const toHex: (bytes: Uint8Array) => string = bytesToHex;

export const NO_BYTES: Uint8Array = new Uint8Array(0);

/** Five groups of seven bits hold a `u32`. */
export const MAX_VARINT_BYTES = 5;

export function concat(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

export function toUtf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function fromUtf8(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

/** Reads fields in order, and throws a `RangeError` rather than pass the end. */
export class Reader {
  readonly #bytes: Uint8Array;
  #offset = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get offset(): number {
    return this.#offset;
  }

  get remaining(): number {
    return this.#bytes.length - this.#offset;
  }

  /** The next bytes, which are not copied. */
  take(length: number): Uint8Array {
    if (length > this.remaining) {
      throw new RangeError(`a field of ${length} bytes has only ${this.remaining}`);
    }
    if (length === 0) return NO_BYTES;
    this.#offset += length;
    return this.#bytes.subarray(this.#offset - length, this.#offset);
  }

  u8(): number {
    const byte = this.#bytes[this.#offset];
    if (byte === undefined) throw new RangeError("a number is cut short");
    this.#offset += 1;
    return byte;
  }

  u16(): number {
    return this.u8() + this.u8() * 0x100;
  }

  u32(): number {
    return this.u16() + this.u16() * 0x1_0000;
  }

  varint(): number {
    let value = 0;
    for (let group = 0; group < MAX_VARINT_BYTES; group++) {
      const byte = this.u8();
      value += (byte & 0x7f) * 2 ** (7 * group);
      if (byte < 0x80 && value < 2 ** 32) return value;
    }
    throw new RangeError("a varint has more than 32 bits");
  }

  /** The game ABI's *bytes*: a `u32` length, and that many. */
  sized(): Uint8Array {
    return this.take(this.u32());
  }
}

/** Writes fields in order. */
export class Writer {
  #buffer = new Uint8Array(64);
  #length = 0;

  get length(): number {
    return this.#length;
  }

  put(bytes: ArrayLike<number>): this {
    const end = this.#length + bytes.length;
    if (end > this.#buffer.length) {
      const grown = new Uint8Array(end * 2);
      grown.set(this.#buffer);
      this.#buffer = grown;
    }
    this.#buffer.set(bytes, this.#length);
    this.#length = end;
    return this;
  }

  u8(value: number): this {
    return this.put([value]);
  }

  u16(value: number): this {
    return this.put([value, value >>> 8]);
  }

  u32(value: number): this {
    return this.u16(value).u16(value >>> 16);
  }

  u64(value: bigint): this {
    return this.u32(Number(value & 0xffff_ffffn)).u32(Number(value >> 32n));
  }

  varint(value: number): this {
    return value < 0x80 ? this.u8(value) : this.u8(value | 0x80).varint(value >>> 7);
  }

  /** The game ABI's *bytes*: a `u32` length, and that many. */
  sized(bytes: Uint8Array): this {
    return this.u32(bytes.length).put(bytes);
  }

  finish(): Uint8Array<ArrayBuffer> {
    return this.#buffer.slice(0, this.#length);
  }
}
