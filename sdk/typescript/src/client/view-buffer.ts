import { fromBinary } from "@bufbuild/protobuf";
import { concat } from "../bytes.ts";
import { Decoder } from "../codec/decoder.ts";
import type { Outcome } from "../game/simulation.ts";
import type { Snapshot } from "../game/snapshot.ts";
import { ViewSchema } from "../generated/play_pb.ts";

/** The protocol's limits on a view, on the same as it is coded, and on the commands that it confirms. */
const MAX_VIEW_BYTES = 1024 * 1024;
const MAX_CODED_BYTES = 8 * MAX_VIEW_BYTES;
const MAX_COMMANDS = 32_769;
/** Far more messages than the largest view takes. */
const MAX_PARTS = 65_536;
/** More than a jitter buffer holds at any frame rate. Past either, the oldest are skipped. */
const MAX_WAITING = 256;
const MAX_WAITING_BYTES = 32 * MAX_VIEW_BYTES;

export interface HeldView extends Snapshot {
  readonly outcome: Outcome | undefined;
}

/** What a view says of this seat's commands. */
export interface Receipt {
  /** Those that have been logged since the last view, oldest first. */
  readonly logged: readonly { readonly number: number; readonly frame: number }[];
  readonly budgetSpent: number;
}

/** A streamed match's views, from when they arrive until each is due. */
export class ViewBuffer {
  #decoder = new Decoder(MAX_VIEW_BYTES);
  /** The messages so far of a view that comes in several. */
  #unfinished = noParts();
  #waiting: HeldView[] = [];
  #newest: HeldView | undefined;

  /** There is none before the first, or after a move. */
  get newest(): HeldView | undefined {
    return this.#newest;
  }

  /** Each connection's views are coded from a fresh start. */
  connected(): void {
    [this.#decoder, this.#unfinished] = [new Decoder(MAX_VIEW_BYTES), noParts()];
  }

  clear(): void {
    [this.#waiting, this.#newest] = [[], undefined];
  }

  /** Takes a message of the play lane. It throws a `RangeError` for a bad one. */
  add(message: Uint8Array): Receipt | undefined {
    const [view, parts] = [fromBinary(ViewSchema, message), this.#unfinished];
    parts.codedBytes += view.coded.length;
    view.commands.forEach((number, at) => parts.commands.push([number, view.framesAgo[at] ?? 0]));
    const isTooLarge = parts.codedBytes > MAX_CODED_BYTES || parts.commands.length > MAX_COMMANDS;
    if (parts.coded.push(view.coded) > MAX_PARTS || isTooLarge) {
      throw new RangeError("a view is too large");
    }
    if (view.hasMore) return undefined;
    this.#unfinished = noParts();
    const { frame, outcome, budgetSpent } = view;
    this.#hold({
      frame,
      bytes: this.#decoder.decode(concat(parts.coded)),
      outcome: outcome && { places: [...outcome.places], summary: outcome.summary },
    });
    const logged = parts.commands.map(([number, ago]) => ({ number, frame: frame - ago }));
    return { logged, budgetSpent };
  }

  /** The views up to the first that is of `frame` or a later one. */
  takeThrough(frame: number): HeldView[] {
    const last = this.#waiting.findIndex((view) => view.frame >= frame);
    return this.#waiting.splice(0, last < 0 ? Infinity : last + 1);
  }

  #hold(view: HeldView): void {
    // A new connection may begin with a view that the last one has brought.
    if (this.#newest && view.frame <= this.#newest.frame) return;
    this.#newest = view;
    this.#waiting.push(view);
    const bytes = (): number => this.#waiting.reduce((sum, held) => sum + held.bytes.length, 0);
    while (this.#waiting.length > MAX_WAITING || bytes() > MAX_WAITING_BYTES) this.#waiting.shift();
  }
}

function noParts(): { coded: Uint8Array[]; codedBytes: number; commands: [number, number][] } {
  return { coded: [], codedBytes: 0, commands: [] };
}
