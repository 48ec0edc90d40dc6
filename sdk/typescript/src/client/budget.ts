import type { InputLimits } from "../generated/match_pb.ts";

/** How much this seat may send. Each command takes its length and 8 bytes more from the budget. */
export interface InputBudget {
  /** What is left now. Commands that fit in it are not refused as over budget. */
  readonly leftBytes: number;
  /** The size of a full budget. */
  readonly burstBytes: number;
  /** How fast it refills, per second of play. */
  readonly bytesPerSecond: number;
  /** The length of the longest command. */
  readonly maxCommandBytes: number;
}

const COMMAND_OVERHEAD_BYTES = 8;

export function costOf(commands: readonly { readonly payload: Uint8Array }[]): number {
  return commands.reduce((sum, { payload }) => sum + payload.length + COMMAND_OVERHEAD_BYTES, 0);
}

/**
 * The seat's token bucket, as the log shows it. A command is charged when it is logged, which is
 * later than the server charges it, so this errs low.
 *
 * @internal
 */
export class Budget {
  readonly limits: InputLimits;
  readonly #frameRate: number;
  #spent = 0;

  constructor(limits: InputLimits, frameRate: number) {
    this.limits = limits;
    this.#frameRate = frameRate;
  }

  /** This frame has arrived, and held so many bytes of the seat's commands. */
  accountFor(frame: number, spentBytes: number): void {
    const share = this.#earnedBy(frame) - this.#earnedBy(frame - 1);
    this.#spent = Math.max(this.#spent + spentBytes - share, 0);
  }

  /** Takes the server's word for how far it is from full. */
  setSpent(bytes: number): void {
    this.#spent = bytes;
  }

  /** `pendingBytes` is the cost of the commands that are not in the log yet. */
  read(pendingBytes: number): InputBudget {
    const { burstBytes, bytesPerS, maxCommandBytes } = this.limits;
    const leftBytes = Math.max(burstBytes - this.#spent - pendingBytes, 0);
    return { leftBytes, burstBytes, bytesPerSecond: bytesPerS, maxCommandBytes };
  }

  #earnedBy(frame: number): number {
    return Math.floor((this.limits.bytesPerS * frame) / this.#frameRate);
  }
}
