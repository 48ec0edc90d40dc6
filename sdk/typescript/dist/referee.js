import {
  ABI_VERSION,
  CALLS,
  NO_BYTES,
  REPLIES,
  Reader,
  Refusal,
  Writer,
  decodeFrame,
  decodeSetup,
  encodeOutcome,
  toUtf8
} from "./shared.js";

// src/referee.ts
import { Console } from "node:console";
import { readSync, writeSync } from "node:fs";
var [STDIN, STDOUT] = [0, 1];
var GREETING = toUtf8("\0twg");
var HEADER_BYTES = 8;
function serve(game) {
  globalThis.console = new Console(process.stderr);
  write(new Writer().put(GREETING).u32(ABI_VERSION).finish());
  for (let header = read(HEADER_BYTES); header; header = read(HEADER_BYTES)) {
    const fields = new Reader(header);
    const [call, input] = [fields.u32(), read(fields.u32())];
    if (!input) throw new Error("stdin closed in the middle of a call");
    const [status, output] = answer(game, call, input);
    write(new Writer().u32(status).sized(output).finish());
  }
}
function answer(game, call, input) {
  try {
    const output = run(game, call, input);
    return output ? [REPLIES.done, output] : [REPLIES.unsupported, NO_BYTES];
  } catch (thrown) {
    if (thrown instanceof Refusal) return [REPLIES.refused, toUtf8(thrown.message)];
    const stack = thrown instanceof Error ? thrown.stack : void 0;
    return [REPLIES.failed, toUtf8((stack ?? String(thrown)).replace(/\s+/g, " "))];
  }
}
function run(game, call, input) {
  switch (call) {
    case CALLS.start:
      game.start(decodeSetup(input));
      return NO_BYTES;
    case CALLS.step: {
      const outcome = game.step(decodeFrame(input));
      return outcome ? encodeOutcome(outcome) : NO_BYTES;
    }
    case CALLS.hash:
      return game.hash();
    case CALLS.save:
      return game.save?.();
    case CALLS.load:
      game.load?.(input);
      return game.load && NO_BYTES;
    case CALLS.describe:
      return game.describe && toUtf8(game.describe());
    case CALLS.view:
      return game.view?.(new Reader(input).u8());
    case CALLS.teamsShareViews:
      return Uint8Array.of(game.teamsShareViews ? 1 : 0);
    default:
      return void 0;
  }
}
function read(length) {
  const bytes = new Uint8Array(length);
  for (let filled = 0; filled < length; ) {
    const count = readSync(STDIN, bytes, filled, length - filled, null);
    if (count === 0) return void 0;
    filled += count;
  }
  return bytes;
}
function write(bytes) {
  for (let written = 0; written < bytes.length; ) written += writeSync(STDOUT, bytes, written);
}
export {
  serve
};
