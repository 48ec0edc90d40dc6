import type { Answer } from "../generated/play_pb.ts";
import type { Connection } from "../link/connection.ts";
import { declineReason, type EventQueue } from "./events.ts";
import { report, type Report } from "./reporter.ts";

/** The server keeps this many answers for a seat. */
const MAX_OPEN_REQUESTS = 32;

/**
 * Keeps pauses, resumes and lines of chat until the server answers, so that a lost connection loses
 * none. Their numbers let the server tell a repeat from a new one.
 */
export class OpenRequests {
  readonly #events: EventQueue;
  /** Oldest first. A request is numbered when it is first sent. */
  #open: { readonly kind: Report; number?: number }[] = [];
  /** How many of those the present connection has been given. */
  #sent = 0;
  #nextNumber = 0;
  /** A server that states no first number answers nothing, so nothing is kept for it. */
  #willBeAnswered = false;

  constructor(events: EventQueue) {
    this.#events = events;
  }

  add(kind: Report): void {
    if (this.#open.length < MAX_OPEN_REQUESTS) this.#open.push({ kind });
    else this.#events.push({ kind: "declined", reason: "backlog" });
  }

  /** A new connection begins, on which all must be sent again. */
  welcomed(nextRequest: number): void {
    this.#sent = 0;
    this.#willBeAnswered = nextRequest > 0;
    this.#nextNumber = Math.max(this.#nextNumber, nextRequest);
  }

  /** While the client `isRejoining`, the server would decline all but chat, so the rest waits. */
  send(connection: Connection, isRejoining: boolean): void {
    for (const request of this.#open.slice(this.#sent)) {
      if (isRejoining && request.kind.case !== "chat") break;
      report(connection, request.kind, (request.number ??= this.#nextNumber++));
      if (this.#willBeAnswered) this.#sent += 1;
      else this.#open.shift();
    }
  }

  answered({ number, declined }: Answer): void {
    const place = this.#open.findIndex((request) => request.number === number);
    if (place < 0 || place >= this.#sent) return;
    this.#open.splice(place, 1);
    this.#sent -= 1;
    if (declined !== undefined) {
      this.#events.push({ kind: "declined", reason: declineReason(declined) });
    }
  }

  /** The session has ended, so no answer will come. */
  giveUp(): void {
    this.#open.forEach(() => this.#events.push({ kind: "declined", reason: "unanswered" }));
    this.#open = [];
    this.#sent = 0;
  }
}
