import { chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { concat, Reader, Writer } from "../bytes.ts";

/** One side's keys, as the handshake gives them. */
export interface ConnectionKeys {
  readonly id: Uint8Array;
  readonly sealing: Uint8Array;
  readonly opening: Uint8Array;
}

export const MAX_PACKET_BYTES = 1200;

const SEALED_KIND = 4;
const COUNTER_OFFSET = 9;
const HEAD_BYTES = 13;
const TAG_BYTES = 16;

export const MAX_CONTENT_BYTES = MAX_PACKET_BYTES - HEAD_BYTES - TAG_BYTES;

/** Seals and opens the packets of one connection. */
export class Cipher {
  readonly #keys: ConnectionKeys;
  #sealed = 0;
  #opened = 0;

  constructor(keys: ConnectionKeys) {
    this.#keys = keys;
  }

  seal(content: Uint8Array): Uint8Array<ArrayBuffer> {
    this.#sealed += 1;
    const head = new Writer().u8(SEALED_KIND).put(this.#keys.id).u32(this.#sealed).finish();
    const cipher = chacha20poly1305(this.#keys.sealing, nonce(this.#sealed), head);
    return concat([head, cipher.encrypt(content)]);
  }

  /** Undefined for a packet that is not authentic, or not new. */
  open(packet: Uint8Array): Uint8Array | undefined {
    if (packet[0] !== SEALED_KIND || packet.length < HEAD_BYTES + TAG_BYTES) return undefined;
    const head = packet.subarray(0, HEAD_BYTES);
    const counter = new Reader(head.subarray(COUNTER_OFFSET)).u32();
    // A WebSocket keeps order, so there is no need for a window of older counters.
    if (counter <= this.#opened) return undefined;
    try {
      const cipher = chacha20poly1305(this.#keys.opening, nonce(counter), head);
      const content = cipher.decrypt(packet.subarray(HEAD_BYTES));
      this.#opened = counter;
      return content;
    } catch {
      return undefined;
    }
  }
}

function nonce(counter: number): Uint8Array {
  return new Writer().u32(counter).u64(0n).finish();
}
