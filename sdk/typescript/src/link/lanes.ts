/** The two ends of a reliable stream of messages. */

import { concat, MAX_VARINT_BYTES, NO_BYTES, Reader, Writer } from "../bytes.ts";
import { MAX_ACK_RANGES, type Range } from "./items.ts";

/** The most that a sender may have on its way beyond the acknowledged offset. */
const WINDOW_BYTES = 65_536;
const MAX_MESSAGE_BYTES = 65_536;
/** Each gap takes a dropped packet, and a window has fewer. Data past this is sent again. */
const MAX_GAPS = 64;

export class OutgoingLane {
  /** All from the acknowledged offset on. */
  #unacked = NO_BYTES;
  /** Messages that are joined to the rest only when they are needed, to copy less. */
  #appended = new Writer();
  #acked = 0;
  #next = 0;
  #sent = 0;
  #waitingSince = 0;

  /** Bytes that the peer has not acknowledged, whether or not they were sent. */
  get backlog(): number {
    return this.#unacked.length + this.#appended.length;
  }

  get hasData(): boolean {
    return this.#next - this.#acked < Math.min(this.backlog, WINDOW_BYTES);
  }

  push(message: Uint8Array): void {
    this.#appended.varint(message.length).put(message);
  }

  /** The next bytes to send, if there are any and they have room. */
  take(maxBytes: number, now: number): { offset: number; bytes: Uint8Array } | undefined {
    if (!this.hasData || maxBytes <= 0) return undefined;
    if (this.#appended.length > 0) {
      this.#unacked = concat([this.#unacked, this.#appended.finish()]);
      this.#appended = new Writer();
    }
    const offset = this.#next;
    const start = offset - this.#acked;
    const bytes = this.#unacked.subarray(start, Math.min(start + maxBytes, WINDOW_BYTES));
    if (start === 0) this.#waitingSince = now;
    this.#next += bytes.length;
    this.#sent = Math.max(this.#sent, this.#next);
    return { offset, bytes };
  }

  acknowledge(offset: number, now: number): void {
    if (offset > this.#sent) throw new RangeError("it acknowledged what was never sent");
    if (offset <= this.#acked) return;
    this.#unacked = this.#unacked.subarray(offset - this.#acked);
    this.#acked = offset;
    this.#next = Math.max(this.#next, offset);
    this.#waitingSince = now;
  }

  /** Goes back to the acknowledged offset. Loss is too rare on a WebSocket to be more selective. */
  repeatIfOverdue(now: number, timeoutMs: number): void {
    if (now - this.#waitingSince >= timeoutMs) this.#next = this.#acked;
  }
}

export class IncomingLane {
  /** What has arrived beyond `#offset`, each byte at its offset modulo the window. */
  readonly #ring = new Uint8Array(WINDOW_BYTES);
  #ranges: Range[] = [];
  #offset = 0;
  /** The start of a message whose end has not arrived. */
  #partial = NO_BYTES;
  #owesAck = false;

  get owesAck(): boolean {
    return this.#owesAck;
  }

  takeAck(): { offset: number; ranges: Range[] } {
    this.#owesAck = false;
    return { offset: this.#offset, ranges: this.#ranges.slice(0, MAX_ACK_RANGES) };
  }

  /** Gives the messages that this data completes. */
  receive(offset: number, bytes: Uint8Array): Uint8Array[] {
    this.#owesAck = true;
    const start = Math.max(offset, this.#offset);
    const end = Math.min(offset + bytes.length, this.#offset + WINDOW_BYTES);
    if (start >= end || (start > this.#offset && this.#ranges.length >= MAX_GAPS)) return [];
    bytes.subarray(start - offset, end - offset).forEach((byte, index) => {
      this.#ring[(start + index) % WINDOW_BYTES] = byte;
    });
    this.#ranges = merge(this.#ranges, [start, end]);
    return start === this.#offset ? this.#split(this.#takeFirstRange()) : [];
  }

  #takeFirstRange(): Uint8Array {
    const [start, end] = this.#ranges.shift() ?? [this.#offset, this.#offset];
    this.#offset = end;
    const from = start % WINDOW_BYTES;
    const head = this.#ring.subarray(from, from + end - start);
    return concat([this.#partial, head, this.#ring.subarray(0, end - start - head.length)]);
  }

  #split(stream: Uint8Array): Uint8Array[] {
    const messages: Uint8Array[] = [];
    let rest = stream;
    while (rest.length >= MAX_VARINT_BYTES || rest.some((byte) => byte < 0x80)) {
      const reader = new Reader(rest);
      const length = reader.varint();
      if (length > MAX_MESSAGE_BYTES) throw new RangeError(`a message claims ${length} bytes`);
      if (length > reader.remaining) break;
      messages.push(reader.take(length));
      rest = rest.subarray(reader.offset);
    }
    this.#partial = rest;
    return messages;
  }
}

/** Adds a range to sorted ones, and joins it with those that it touches. */
function merge(ranges: readonly Range[], [start, end]: Range): Range[] {
  const touched = ranges.filter((range) => range[1] >= start && range[0] <= end);
  return [
    ...ranges.filter((range) => range[1] < start),
    [Math.min(start, touched[0]?.[0] ?? start), Math.max(end, touched.at(-1)?.[1] ?? end)],
    ...ranges.filter((range) => range[0] > end),
  ];
}
