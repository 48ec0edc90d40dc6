import { concat, Reader, Writer } from "../bytes.ts";
import { costOf, Budget } from "../client/budget.ts";
import type { Numbered, Outbox } from "../client/outbox.ts";
import { LoggedFrame } from "../game/frame.ts";
import { Log } from "../game/log.ts";
import type { InputLimits } from "../generated/match_pb.ts";
import { Refused_Reason } from "../generated/play_pb.ts";

/** The event `end` with the cause `timeUp`, in the log encoding. */
const TIME_UP = Uint8Array.of(68, 255, 1, 0);

/** What the center will hold an offline run to. */
export interface RunRules {
  readonly seat: number;
  readonly frameRate: number;
  readonly maxFrames: number;
  readonly input: InputLimits;
}

/** An offline run's frames. It closes each as a room would. */
export class RunLog {
  /** As the game gets them. */
  readonly log = new Log();
  readonly #rules: RunRules;
  readonly #outbox: Outbox;
  readonly #budget: Budget;
  /** As they are uploaded, which is without the `end` event. */
  readonly #encoded: Uint8Array[] = [];
  #waiting: Numbered[] = [];

  constructor(rules: RunRules, outbox: Outbox) {
    this.#rules = rules;
    this.#outbox = outbox;
    this.#budget = new Budget(rules.input, rules.frameRate);
    outbox.welcomed({ nextCommand: 0, input: rules.input }, rules.frameRate);
  }

  get isTimeUp(): boolean {
    return this.log.length >= this.#rules.maxFrames;
  }

  /** The frames after this one, in the log encoding. */
  encodeAfter(frame: number): Uint8Array<ArrayBuffer> {
    return concat(this.#encoded.slice(frame));
  }

  /** Takes the frames that an earlier client saved, as far as they are whole and within the rules. */
  restore(saved: Uint8Array): void {
    let nextCommand = 0;
    try {
      for (const reader = new Reader(saved); reader.remaining > 0 && !this.isTimeUp;) {
        const bytes = reader.take(reader.varint());
        const frame = new LoggedFrame(0, bytes);
        const own = frame.commandsOf(this.#rules.seat);
        if (own.length < frame.entries.length || costOf(own) > this.#allowedBytes) break;
        this.#add(bytes);
        nextCommand = Math.max(nextCommand, ...own.map(({ number }) => number + 1));
      }
    } catch (cause) {
      if (!(cause instanceof RangeError)) throw cause;
    }
    this.#outbox.welcomed({ nextCommand }, this.#rules.frameRate);
  }

  get #allowedBytes(): number {
    return Math.min(this.#rules.input.frameBytes, this.#budget.read(0).leftBytes);
  }

  /** Closes the next frame, with as many of the waiting commands as it has room for. */
  close(): void {
    const all = [...this.#waiting, ...this.#outbox.takeDue()];
    // Of inputs that follow each other, only the last counts.
    const due = all.filter(({ aimedAt }, at) => aimedAt === 0 || !all[at + 1]?.aimedAt);
    const [writer, frame] = [new Writer(), this.log.length + 1];
    let [spent, taken] = [0, 0];
    for (const command of due) {
      const { number, payload, lastFrame } = command;
      const total = spent + costOf([command]);
      if (total > this.#rules.input.frameBytes) break;
      taken += 1;
      const hasExpired = lastFrame > 0 && lastFrame < frame;
      if (hasExpired || total > this.#allowedBytes) {
        const reason = hasExpired ? Refused_Reason.EXPIRED : Refused_Reason.OVER_BUDGET;
        this.#outbox.refused({ reason, first: number, last: number });
      } else {
        writer.u8(this.#rules.seat).varint(number).varint(payload.length).put(payload);
        spent = total;
      }
    }
    this.#waiting = due.slice(taken);
    this.#add(writer.finish());
  }

  #add(entries: Uint8Array): void {
    this.#encoded.push(new Writer().varint(entries.length).put(entries).finish());
    const isLast = this.log.length + 1 === this.#rules.maxFrames;
    const frame = this.log.push(isLast ? concat([entries, TIME_UP]) : entries);
    this.#budget.accountFor(frame.number, costOf(frame.commandsOf(this.#rules.seat)));
    this.#outbox.logged(frame, 0);
  }
}
