/** The byte layouts of the game ABI. */

import { concat, fromUtf8, Reader, toUtf8, Writer } from "../bytes.ts";
import { COMMAND_CODE, entryOf, type Entry, type Frame } from "./frame.ts";
import type { Outcome, Setup } from "./simulation.ts";

export const ABI_VERSION = 1;
export const HASH_BYTES = 16;
export const CALLS = {
  start: 1,
  step: 2,
  hash: 3,
  save: 4,
  load: 5,
  describe: 6,
  view: 7,
  teamsShareViews: 8,
} as const;
export const REPLIES = { done: 0, refused: 1, unsupported: 2, failed: 3 } as const;

const BOT_FLAG = 1;
const OPEN_FLAG = 2;

export function encodeSetup({ seed, frameRate, config, seats, assets = [] }: Setup): Uint8Array {
  const writer = new Writer().u32(ABI_VERSION).u64(seed).u32(frameRate);
  writer.sized(toUtf8(config)).u32(seats.length);
  for (const { team, isBot, isOpen, data } of seats) {
    const flags = (isBot ? BOT_FLAG : 0) | (isOpen ? OPEN_FLAG : 0);
    writer.sized(new Writer().u8(team).u8(flags).sized(toUtf8(data)).finish());
  }
  if (assets.length === 0) return writer.finish();
  const sized = assets.flatMap((asset) => [new Writer().u32(asset.length).finish(), asset]);
  return concat([writer.u32(assets.length).finish(), ...sized]);
}

export function decodeSetup(bytes: Uint8Array): Required<Setup> {
  const reader = new Reader(bytes);
  const list = <Item>(read: (item: Uint8Array) => Item): Item[] =>
    Array.from({ length: reader.remaining > 0 ? reader.u32() : 0 }, () => read(reader.sized()));
  reader.u32(); // Its version. A later one only appends.
  const seed = BigInt(reader.u32()) + (BigInt(reader.u32()) << 32n);
  const [frameRate, config] = [reader.u32(), fromUtf8(reader.sized())];
  const seats = list((record) => {
    const seat = new Reader(record);
    const [team, flags, data] = [seat.u8(), seat.u8(), fromUtf8(seat.sized())];
    return { team, isBot: (flags & BOT_FLAG) !== 0, isOpen: (flags & OPEN_FLAG) !== 0, data };
  });
  return { seed, frameRate, config, seats, assets: list((asset) => new Uint8Array(asset)) };
}

export function encodeFrame({ number, entries }: Frame): Uint8Array {
  const writer = new Writer().u32(number);
  for (const entry of entries) {
    if (entry.kind === "command") writer.u8(COMMAND_CODE).u8(entry.seat).sized(entry.payload);
    else writer.u8(entry.code).u8(entry.seat).sized(entry.body);
  }
  return writer.finish();
}

/** Each payload and body has a buffer of its own, which the game may keep or change. */
export function decodeFrame(bytes: Uint8Array): Frame {
  const reader = new Reader(bytes);
  const [number, entries]: [number, Entry[]] = [reader.u32(), []];
  while (reader.remaining > 0) {
    entries.push(entryOf(number, reader.u8(), reader.u8(), new Uint8Array(reader.sized())));
  }
  return { number, entries };
}

export function encodeOutcome({ places, summary }: Outcome): Uint8Array {
  return new Writer().sized(Uint8Array.from(places)).sized(toUtf8(summary)).finish();
}

export function decodeOutcome(bytes: Uint8Array): Outcome {
  const reader = new Reader(bytes);
  return { places: [...reader.sized()], summary: fromUtf8(reader.sized()) };
}
