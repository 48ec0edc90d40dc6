/** The byte layouts of the game ABI. */

import { fromUtf8, Reader, toUtf8, Writer } from "../bytes.ts";
import type { Frame } from "./frame.ts";
import type { Outcome, Setup } from "./simulation.ts";

export const ABI_VERSION = 1;
export const HASH_BYTES = 16;
export const CALLS = { start: 1, step: 2, hash: 3, save: 4, load: 5, describe: 6 } as const;
export const REPLIES = { done: 0, refused: 1, unsupported: 2, failed: 3 } as const;

const COMMAND_KIND = 0;
const BOT_FLAG = 1;

export function encodeSetup({ seed, frameRate, config, seats }: Setup): Uint8Array {
  const writer = new Writer().u32(ABI_VERSION).u64(seed).u32(frameRate);
  writer.sized(toUtf8(config)).u32(seats.length);
  for (const { team, isBot, data } of seats) {
    const flags = isBot ? BOT_FLAG : 0;
    writer.sized(new Writer().u8(team).u8(flags).sized(toUtf8(data)).finish());
  }
  return writer.finish();
}

export function encodeFrame({ number, entries }: Frame): Uint8Array {
  const writer = new Writer().u32(number);
  for (const entry of entries) {
    if (entry.kind === "command") writer.u8(COMMAND_KIND).u8(entry.seat).sized(entry.payload);
    else writer.u8(entry.code).u8(entry.seat).sized(entry.body);
  }
  return writer.finish();
}

export function decodeOutcome(bytes: Uint8Array): Outcome {
  const reader = new Reader(bytes);
  return { places: [...reader.sized()], summary: fromUtf8(reader.sized()) };
}
