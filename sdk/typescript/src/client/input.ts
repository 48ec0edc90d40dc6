import { equalBytes } from "@noble/ciphers/utils.js";

/** A game that polls faster than this would only send values that the next one replaces. */
const LEAST_INTERVAL_MS = 4;
/** The margin before anything is known of the path. */
const FIRST_MARGIN_MS = 30;
/** An input that is later than this met an outage, which no margin should try to hide. */
const LONGEST_MARGIN_MS = 150;
/** What a late input adds to the margin. */
const MARGIN_STEP_MS = 8;
/** So many inputs that are in time take one step off. That is also how rare late ones become. */
const HITS_PER_MISS = 400;

/** The seat's held input, such as a stick: its latest value, and how early that must be sent. */
export class HeldInput {
  /** How much earlier than a round trip an input must leave, to be in time through jitter. */
  marginMs = 0;
  #value: Uint8Array | undefined;
  /** The value that the server is sure to log, unless a later one replaces it. */
  #sent: Uint8Array | undefined;
  #sentAt = -Infinity;
  #lastAim = 0;
  /** Inputs that were aimed up to here left before the margin last grew. */
  #grewAfter = 0;

  set(value: Uint8Array): void {
    if (!this.#value) this.marginMs = FIRST_MARGIN_MS;
    this.#value = new Uint8Array(value);
  }

  /** The value to send now for the frame `aim`, unless the server has it. */
  take(now: number, aim: number): Uint8Array | undefined {
    if (!this.#value || now - this.#sentAt < LEAST_INTERVAL_MS) return undefined;
    if (this.#sent && equalBytes(this.#sent, this.#value)) return undefined;
    [this.#sent, this.#sentAt, this.#lastAim] = [this.#value, now, aim];
    return this.#value;
  }

  /** The last value may not be in the log, or the game may have let go of it. */
  sendAgain(): void {
    this.#sent = undefined;
  }

  /** An input that was aimed at one frame was logged or replaced in another. */
  landed(aim: number, frame: number, periodMs: number): void {
    if (frame <= aim) {
      this.marginMs = Math.max(this.marginMs - MARGIN_STEP_MS / HITS_PER_MISS, 0);
    } else if ((frame - aim - 1) * periodMs <= LONGEST_MARGIN_MS && aim > this.#grewAfter) {
      this.marginMs = Math.min(this.marginMs + MARGIN_STEP_MS, LONGEST_MARGIN_MS);
      this.#grewAfter = this.#lastAim;
    }
  }
}
