import { Writer } from "../bytes.ts";
import { Cipher, MAX_CONTENT_BYTES, type ConnectionKeys } from "./cipher.ts";
import { DATA_HEAD_BYTES, LANES, readItems, writeItem } from "./items.ts";
import type { FrameTag, Item, Lane } from "./items.ts";
import { IncomingLane, OutgoingLane } from "./lanes.ts";

/** What one packet completed. */
export interface Delivery extends Record<Lane, Uint8Array[]> {
  frameTags: FrameTag[];
  isGoodbye: boolean;
}

/** Under the protocol's 250 ms, so that a hidden tab answers each of the server's keep-alives. */
const KEEP_ALIVE_MS = 200;
/** The server takes 625 packets a second, after 300 at once. These stay well within that. */
const PACKET_SPACING_MS = 2;
const MAX_BURST = 64;
/** The peer may hold an ack for 75 ms, and a WebSocket that is merely slow needs no repeat. */
const ACK_TIMEOUT_MS = 200;
const ASSUMED_ROUND_TRIP_MS = 200;
/** TCP's weight for a new sample. */
const ROUND_TRIP_GAIN = 1 / 8;
/** Half the range of a clock: anything longer is a negative one that wrapped. */
const MAX_ROUND_TRIP_MS = 0x8000;

/** Either end of a connection after its handshake: packets on one side, messages on the other. */
export class Connection {
  readonly #cipher: Cipher;
  readonly #outgoing = { play: new OutgoingLane(), control: new OutgoingLane() };
  readonly #incoming = { play: new IncomingLane(), control: new IncomingLane() };
  #roundTripMs: number | undefined;
  #peerClock: { time: number; heardAt: number } | undefined;
  #probe: Uint8Array | undefined;
  #sentAt = -Infinity;
  /** When the packets so far would have left, had they been evenly spaced. */
  #pacedUntil = -Infinity;

  constructor(keys: ConnectionKeys) {
    this.#cipher = new Cipher(keys);
  }

  get roundTripMs(): number | undefined {
    return this.#roundTripMs;
  }

  /** Bytes of messages that the peer has not acknowledged. */
  get backlog(): number {
    return this.#outgoing.play.backlog + this.#outgoing.control.backlog;
  }

  send(lane: Lane, message: Uint8Array): void {
    this.#outgoing[lane].push(message);
  }

  /** Undefined if the packet is not authentic. One that breaks the protocol throws. */
  receive(packet: Uint8Array, now: number): Delivery | undefined {
    const content = this.#cipher.open(packet);
    if (!content) return undefined;
    const delivery: Delivery = { play: [], control: [], frameTags: [], isGoodbye: false };
    for (const item of readItems(content)) this.#take(item, delivery, now);
    return delivery;
  }

  /** The packets to send now. Acks are never put off, since a hidden tab has no timely timer. */
  transmit(now: number): Uint8Array<ArrayBuffer>[] {
    const timeoutMs = 2 * (this.#roundTripMs ?? ASSUMED_ROUND_TRIP_MS) + ACK_TIMEOUT_MS;
    for (const lane of LANES) this.#outgoing[lane].repeatIfOverdue(now, timeoutMs);
    const packets = [];
    while (this.#hasDataToSend(now) && this.#pacedUntil < now + MAX_BURST * PACKET_SPACING_MS) {
      packets.push(this.#packet(now, []));
    }
    return packets;
  }

  /** The last packet, with any acks that are owed. */
  goodbye(now: number): Uint8Array<ArrayBuffer> {
    return this.#packet(now, [{ kind: "goodbye" }]);
  }

  #take(item: Item, delivery: Delivery, now: number): void {
    switch (item.kind) {
      case "clock":
        this.#peerClock = { time: item.time, heardAt: now };
        break;
      case "echo":
        this.#measure((Math.floor(now) - item.time) & 0xffff);
        break;
      case "probe":
        this.#probe = item.token;
        break;
      case "goodbye":
        delivery.isGoodbye = true;
        break;
      case "ack":
        this.#outgoing[item.lane].acknowledge(item.offset, now);
        break;
      case "data": {
        const messages = this.#incoming[item.lane].receive(item.offset, item.bytes);
        delivery[item.lane] = delivery[item.lane].concat(messages);
        break;
      }
      case "frameTag":
        delivery.frameTags.push(item);
        break;
      case "probeReply":
      case "loss":
        // These serve only a sender that probes, or that repeats data ahead of a loss.
        break;
    }
  }

  #measure(sample: number): void {
    if (sample >= MAX_ROUND_TRIP_MS) return;
    const smoothed = this.#roundTripMs ?? sample;
    this.#roundTripMs = smoothed + (sample - smoothed) * ROUND_TRIP_GAIN;
  }

  #hasDataToSend(now: number): boolean {
    return (
      now - this.#sentAt >= KEEP_ALIVE_MS ||
      this.#probe !== undefined ||
      LANES.some((lane) => this.#incoming[lane].owesAck || this.#outgoing[lane].hasData)
    );
  }

  #packet(now: number, last: readonly Item[]): Uint8Array<ArrayBuffer> {
    const writer = new Writer();
    for (const item of this.#takeSignals(now)) writeItem(writer, item);
    for (const lane of LANES) {
      const room = MAX_CONTENT_BYTES - writer.length - DATA_HEAD_BYTES - last.length;
      const data = this.#outgoing[lane].take(room, now);
      if (data) writeItem(writer, { kind: "data", lane, ...data });
    }
    for (const item of last) writeItem(writer, item);
    this.#sentAt = now;
    this.#pacedUntil = Math.max(this.#pacedUntil, now) + PACKET_SPACING_MS;
    return this.#cipher.seal(writer.finish());
  }

  #takeSignals(now: number): Item[] {
    const items: Item[] = [{ kind: "clock", time: Math.floor(now) }];
    if (this.#peerClock) {
      const { time, heardAt } = this.#peerClock;
      items.push({ kind: "echo", time: time + Math.floor(now - heardAt) });
    }
    if (this.#probe) items.push({ kind: "probeReply", token: this.#probe });
    this.#peerClock = this.#probe = undefined;
    for (const lane of LANES) {
      const incoming = this.#incoming[lane];
      if (incoming.owesAck) items.push({ kind: "ack", lane, ...incoming.takeAck() });
    }
    return items;
  }
}
