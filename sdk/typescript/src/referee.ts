/** Makes a game in TypeScript a program that a check server can run. It is for Node.js. */

import { Console } from "node:console";
import { readSync, writeSync } from "node:fs";
import { NO_BYTES, Reader, toUtf8, Writer } from "./bytes.ts";
import {
  ABI_VERSION,
  CALLS,
  decodeFrame,
  decodeSetup,
  encodeOutcome,
  REPLIES,
} from "./game/abi.ts";
import { Refusal, type Simulation } from "./game/simulation.ts";

/** A game that leaves out `save`, `load`, `describe` or `view` is served without them. */
export type Servable = Pick<Simulation, "start" | "step" | "hash"> & Partial<Simulation>;

const [STDIN, STDOUT] = [0, 1];
const GREETING = toUtf8("\0twg");
const HEADER_BYTES = 8;

/**
 * Answers the referee's calls on stdin and stdout until stdin closes. What the game prints through
 * `console` goes to stderr from then on.
 */
export function serve(game: Servable): void {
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

function answer(game: Servable, call: number, input: Uint8Array): [number, Uint8Array] {
  try {
    const output = run(game, call, input);
    return output ? [REPLIES.done, output] : [REPLIES.unsupported, NO_BYTES];
  } catch (thrown) {
    if (thrown instanceof Refusal) return [REPLIES.refused, toUtf8(thrown.message)];
    const stack = thrown instanceof Error ? thrown.stack : undefined;
    return [REPLIES.failed, toUtf8((stack ?? String(thrown)).replace(/\s+/g, " "))];
  }
}

/** Undefined for a call that the game does not offer. */
function run(game: Servable, call: number, input: Uint8Array): Uint8Array | undefined {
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
      return undefined;
  }
}

/** Undefined if stdin closes first. */
function read(length: number): Uint8Array | undefined {
  const bytes = new Uint8Array(length);
  for (let filled = 0; filled < length;) {
    const count = readSync(STDIN, bytes, filled, length - filled, null);
    if (count === 0) return undefined;
    filled += count;
  }
  return bytes;
}

function write(bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += writeSync(STDOUT, bytes, written);
}
