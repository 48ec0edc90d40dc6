import { TickwardenError } from "../error.ts";
import type { LoggedFrame } from "../game/frame.ts";
import { Refused_Reason, type Refused, type Welcome } from "../generated/play_pb.ts";
import { Budget, costOf, type InputBudget } from "./budget.ts";
import type { EventQueue, RefusalReason } from "./events.ts";
import { HeldInput } from "./input.ts";
import type { Receipt } from "./view-buffer.ts";

/** A command that is not yet in the log. */
export interface Pending {
  /** What `send` gave. Undefined for an input, and for one that an earlier client of this seat sent. */
  readonly id: number | undefined;
  readonly payload: Uint8Array;
  readonly framesHeld: number;
  /** The last frame that may hold it, or 0 for any. */
  readonly lastFrame: number;
  /** For an input, the frame that the server keeps it for. Otherwise 0. */
  readonly aimedAt: number;
  /** The frame in which prediction expects it. */
  readonly expectedIn: number;
}

export interface Numbered extends Pending {
  readonly number: number;
}

type Timing = Pick<Pending, "framesHeld" | "lastFrame" | "expectedIn">;

/** The limit until a server states the match's own. */
const DEFAULT_COMMAND_BYTES = 1000;
/** No budget is larger, so the server would refuse any more. */
const MAX_PENDING_BYTES = 256 * 1024;
/** No command may have this number. */
const BAD_NUMBER = 0xffff_ffff;
/** A failover takes back seconds. Older commands are sent again too, but lose id and lifetime. */
const MAX_REMEMBERED = 1024;
/** In a streamed match there is no log to find older ones in, so it keeps minutes of the usual budget. */
const MAX_KEPT_BYTES = 1024 * 1024;

const REASONS: Record<number, RefusalReason | undefined> = {
  [Refused_Reason.TOO_LARGE]: "tooLarge",
  [Refused_Reason.OVER_BUDGET]: "overBudget",
  [Refused_Reason.NOT_PLAYING]: "notPlaying",
  [Refused_Reason.EXPIRED]: "expired",
};

/** Keeps a seat's commands until each is in the log or refused, so that it lands exactly once. */
export class Outbox {
  readonly input = new HeldInput();
  readonly #seat: number;
  readonly #events: EventQueue;
  /** A command is numbered when it is first sent, since only a welcome says what is free. */
  #unsent: Pending[] = [];
  #sent: Numbered[] = [];
  readonly #landed: Numbered[] = [];
  #keptBytes = 0;
  #nextId = 0;
  #nextNumber = 0;
  /** The server had those below this before this connection. */
  #knownBelow = 0;
  /** The server has those below this, or they are on their way on this connection. */
  #sentBelow = 0;
  /** The cost of the unsent and the sent. */
  #pendingBytes = 0;
  #budget: Budget | undefined;

  constructor(seat: number, events: EventQueue) {
    this.#seat = seat;
    this.#events = events;
  }

  /** Those that are still expected to land, in order. */
  get pending(): Pending[] {
    return [...this.#sent.filter(({ number }) => number >= this.#knownBelow), ...this.#unsent];
  }

  /** The lowest number that it has yet to see logged. */
  get firstAwaited(): number {
    return this.#sent[0]?.number ?? this.#nextNumber;
  }

  get inputBudget(): InputBudget | undefined {
    return this.#budget?.read(this.#pendingBytes);
  }

  get #isFull(): boolean {
    const isOutOfNumbers = this.#nextNumber + this.#unsent.length >= BAD_NUMBER;
    return this.#pendingBytes > MAX_PENDING_BYTES || isOutOfNumbers;
  }

  fits(payload: Uint8Array): boolean {
    return payload.length <= (this.#budget?.limits.maxCommandBytes ?? DEFAULT_COMMAND_BYTES);
  }

  setInput(input: Uint8Array): void {
    if (this.fits(input)) this.input.set(input);
    else
      throw new TickwardenError("usage", "The input is longer than the match's commands may be.");
  }

  /** Adds the held input for the frame `aim`, if it has changed. */
  addInput(now: number, framesHeld: number, aim: number): void {
    const payload = this.#isFull ? undefined : this.input.take(now, aim);
    if (!payload) return;
    this.#unsent.push({
      id: undefined,
      payload,
      framesHeld,
      lastFrame: 0,
      aimedAt: aim,
      expectedIn: aim,
    });
    this.#pendingBytes += costOf([{ payload }]);
  }

  /** Inputs that a lost connection did not deliver are stale by now, and the latest goes again. */
  started(): void {
    this.#unsent = this.#unsent.filter(({ aimedAt }) => aimedAt === 0);
    this.#sent = this.#sent.filter(
      ({ aimedAt, number }) => aimedAt === 0 || number < this.#knownBelow,
    );
    this.#pendingBytes = costOf(this.#unsent) + costOf(this.#sent);
    this.input.sendAgain();
  }

  /** Gives the command's id. Without a timing the seat is not playing, and it is refused. */
  add(payload: Uint8Array, timing: Timing | undefined): number {
    const id = this.#nextId++;
    if (!timing) this.#refuse(id, "notPlaying");
    else if (!this.fits(payload)) this.#refuse(id, "tooLarge");
    else if (this.#isFull) this.#refuse(id, "overBudget");
    else {
      this.#unsent.push({ id, payload: new Uint8Array(payload), aimedAt: 0, ...timing });
      this.#pendingBytes += costOf([{ payload }]);
    }
    return id;
  }

  /** Those below `nextCommand` are kept all the same: a failover could still lose them. */
  welcomed(
    { nextCommand, input }: Pick<Welcome, "nextCommand" | "input">,
    frameRate: number,
  ): void {
    if (input) this.#budget ??= new Budget(input, frameRate);
    this.#knownBelow = this.#sentBelow = nextCommand;
    this.#nextNumber = Math.max(this.#nextNumber, nextCommand);
  }

  /** Those that this connection has yet to carry. */
  takeDue(): Numbered[] {
    for (const command of this.#unsent) this.#sent.push({ ...command, number: this.#nextNumber++ });
    this.#unsent = [];
    const due = this.#sent.filter(({ number }) => number >= this.#sentBelow);
    this.#sentBelow = this.#nextNumber;
    return due;
  }

  /** Settles the commands that a new frame holds, and those that it has gone past. */
  logged(frame: LoggedFrame, periodMs: number): void {
    const own = frame.commandsOf(this.#seat);
    this.#budget?.accountFor(frame.number, costOf(own));
    for (const { number } of own) {
      const command = this.#settle(number, frame.number, periodMs);
      if (command && this.#landed.push(command) > MAX_REMEMBERED) this.#landed.shift();
    }
  }

  /** The same for a view. */
  confirmed({ logged, budgetSpent }: Receipt, periodMs: number): void {
    this.#budget?.setSpent(budgetSpent);
    for (const { number, frame } of logged) {
      const command = this.#settle(number, frame, periodMs);
      if (!command || command.aimedAt > 0) continue;
      // It has been in time once.
      this.#landed.push({ ...command, lastFrame: 0 });
      this.#keptBytes += costOf([command]);
    }
    while (this.#keptBytes > MAX_KEPT_BYTES) this.#keptBytes -= costOf(this.#landed.splice(0, 256));
  }

  refused({ reason, first, last }: Pick<Refused, "reason" | "first" | "last">): void {
    for (const { id, aimedAt } of this.#remove(first, last)) {
      if (aimedAt > 0) this.input.sendAgain();
      this.#refuse(id, REASONS[reason] ?? "unknown");
    }
  }

  /** Keeps again this seat's commands from frames that a move has voided. */
  takeBack(frames: readonly LoggedFrame[]): void {
    const voided = frames.flatMap((frame) =>
      frame.commandsOf(this.#seat).map(({ number, payload }): Numbered => {
        const timing = { framesHeld: frame.number - 1, lastFrame: 0, aimedAt: 0, expectedIn: 0 };
        const remembered = this.#landed.findLast((command) => command.number === number);
        return remembered ?? { id: undefined, number, payload, ...timing };
      }),
    );
    this.#sent = [...voided, ...this.#sent];
    this.#pendingBytes += costOf(voided);
  }

  /** The same in a streamed match, where the new server's welcome says which they are. */
  takeBackUnlogged(): void {
    const first = this.#landed.findLastIndex(({ number }) => number < this.#knownBelow) + 1;
    const voided = this.#landed.splice(first);
    this.#sent = [...voided, ...this.#sent];
    this.#pendingBytes += costOf(voided);
    this.#keptBytes -= costOf(voided);
  }

  /** The log has this number in this frame. Gives the command, unless an earlier client sent it. */
  #settle(number: number, frame: number, periodMs: number): Numbered | undefined {
    const settled = this.#remove(0, number);
    for (const command of settled) {
      if (command.aimedAt > 0) this.input.landed(command.aimedAt, frame, periodMs);
      if (command.number < number) this.#refuse(command.id, "unknown");
    }
    return settled.find((command) => command.number === number);
  }

  #remove(first: number, last: number): Numbered[] {
    // They are in order, and those that the log names are at the front.
    const placeOf = (number: number): number => {
      const place = this.#sent.findIndex((command) => command.number >= number);
      return place < 0 ? this.#sent.length : place;
    };
    const start = placeOf(first);
    const named = this.#sent.splice(start, placeOf(last + 1) - start);
    this.#pendingBytes -= costOf(named);
    return named;
  }

  #refuse(id: number | undefined, reason: RefusalReason): void {
    if (id !== undefined) this.#events.push({ kind: "refused", command: id, reason });
  }
}
