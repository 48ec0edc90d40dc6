import { suspension, type TickwardenError } from "../error.ts";
import { Closing_Cause } from "../generated/match_pb.ts";
import type { Closed } from "../generated/play_pb.ts";
import type { ServerLink } from "../link/server-link.ts";
import type { Play } from "./play.ts";

/** The protocol's limit on waiting for the center to store a room's closing. */
const CLOSING_TIMEOUT_MS = 15_000;

/** Undefined if the game never loaded. */
type AnyPlay = Pick<Play<unknown>, "hasEnded" | "progress"> | undefined;

/** The wait, once a room has closed, for its last frames and for the center to store its closing. */
export class Closing {
  readonly #notice: Closed;
  #since: number;

  /** A notice that repeats or updates the `last` does not start the wait again. */
  constructor(notice: Closed, now: number, last: Closing | undefined) {
    this.#notice = notice;
    this.#since = last ? last.#since : now;
  }

  /** A client that rejoined just before the end may have a long log to download. */
  noteFrames(now: number): void {
    this.#since = now;
  }

  lacksFrames(play: AnyPlay): boolean {
    return play?.hasEnded === false && play.progress.held < this.#notice.lastFrame;
  }

  /** Whether the link has nothing more to bring. */
  isComplete(play: AnyPlay): boolean {
    return this.#notice.stored && !this.lacksFrames(play);
  }

  givesUpAt(link: ServerLink, isWelcomed: boolean, now: number): number {
    // A server that is lost late in the wait for its closing still leaves time for a failover.
    const isLost = !isWelcomed || link.isServerLost(now);
    const since = isLost ? Math.max(this.#since, link.heardAt) : this.#since;
    // Its ending may have been lost with the server, and this client is then the one to hand it in.
    const isAlone = isLost && link.diagnose(now).cause === "center";
    if (isAlone && !this.#notice.stored) return link.givesUpAt;
    return link.deadline(since, CLOSING_TIMEOUT_MS);
  }

  /** What the session ends with, once it has run all the frames that it has. */
  error(play: AnyPlay): TickwardenError | undefined {
    const isSuspended = this.#notice.closing?.cause === Closing_Cause.SUSPENDED;
    return isSuspended && !play?.hasEnded ? suspension() : undefined;
  }
}
