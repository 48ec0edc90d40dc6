/** The items in a sealed packet. */

import { Reader, type Writer } from "../bytes.ts";

export const LANES = ["play", "control"] as const;
export type Lane = (typeof LANES)[number];

/** Offsets in a lane. The end is exclusive. */
export type Range = readonly [start: number, end: number];

/** A server's signature of its log, up to and including a frame. */
export interface FrameTag {
  readonly frame: number;
  readonly tag: Uint8Array;
}

export type Item =
  | ({ readonly kind: "frameTag" } & FrameTag)
  | { readonly kind: "clock" | "echo"; readonly time: number }
  | { readonly kind: "probe" | "probeReply"; readonly token: Uint8Array }
  | { readonly kind: "goodbye" }
  | { readonly kind: "loss"; readonly share: number }
  | { readonly kind: "ack"; readonly lane: Lane; readonly offset: number; readonly ranges: Range[] }
  | {
      readonly kind: "data";
      readonly lane: Lane;
      readonly offset: number;
      readonly bytes: Uint8Array;
    };

export const MAX_ACK_RANGES = 6;
/** A data item's tag, offset and length. */
export const DATA_HEAD_BYTES = 7;

/** From here up an item is optional, and gives its length. */
const FIRST_OPTIONAL_TAG = 128;
const TAGS = {
  clock: 1,
  echo: 2,
  probe: 3,
  probeReply: 4,
  goodbye: 5,
  loss: 6,
  ack: 16,
  data: 32,
  frameTag: 128,
};
const TOKEN_BYTES = 8;
const FRAME_TAG_BYTES = 8;
/** A frame's number and its tag. A later release may add more. */
const FRAME_TAG_ITEM_BYTES = 4 + FRAME_TAG_BYTES;

export function writeItem(writer: Writer, item: Item): void {
  writer.u8(TAGS[item.kind] + ("lane" in item ? LANES.indexOf(item.lane) : 0));
  switch (item.kind) {
    case "clock":
    case "echo":
      writer.u16(item.time);
      break;
    case "probe":
    case "probeReply":
      writer.put(item.token);
      break;
    case "goodbye":
      break;
    case "loss":
      writer.u8(item.share);
      break;
    case "ack":
      writer.u32(item.offset).u8(item.ranges.length);
      for (const [start, end] of item.ranges) writer.u32(start).u32(end);
      break;
    case "frameTag":
      writer.u8(FRAME_TAG_ITEM_BYTES).u32(item.frame).put(item.tag);
      break;
    case "data":
      writer.u32(item.offset).u16(item.bytes.length).put(item.bytes);
  }
}

/** Throws a `RangeError` for content that breaks the protocol. */
export function readItems(content: Uint8Array): Item[] {
  const reader = new Reader(content);
  const items: Item[] = [];
  while (reader.remaining > 0) {
    const tag = reader.u8();
    const item = tag < FIRST_OPTIONAL_TAG ? readItem(tag, reader) : readOptionalItem(tag, reader);
    if (item) items.push(item);
  }
  return items;
}

function readOptionalItem(tag: number, reader: Reader): Item | undefined {
  const body = new Reader(reader.take(reader.u8()));
  if (tag !== TAGS.frameTag || body.remaining < FRAME_TAG_ITEM_BYTES) return undefined;
  return { kind: "frameTag", frame: body.u32(), tag: body.take(FRAME_TAG_BYTES) };
}

function readItem(tag: number, reader: Reader): Item {
  if (tag === TAGS.clock) return { kind: "clock", time: reader.u16() };
  if (tag === TAGS.echo) return { kind: "echo", time: reader.u16() };
  if (tag === TAGS.probe) return { kind: "probe", token: reader.take(TOKEN_BYTES) };
  if (tag === TAGS.probeReply) return { kind: "probeReply", token: reader.take(TOKEN_BYTES) };
  if (tag === TAGS.goodbye) return { kind: "goodbye" };
  if (tag === TAGS.loss) return { kind: "loss", share: reader.u8() };

  const acked = LANES[tag - TAGS.ack];
  if (acked) {
    const offset = reader.u32();
    const ranges = Array.from({ length: reader.u8() }, (): Range => [reader.u32(), reader.u32()]);
    return { kind: "ack", lane: acked, offset, ranges };
  }
  const lane = LANES[tag - TAGS.data];
  if (lane) return { kind: "data", lane, offset: reader.u32(), bytes: reader.take(reader.u16()) };
  throw new RangeError(`no item has the tag ${tag}`);
}
