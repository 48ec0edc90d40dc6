import { fromUtf8 } from "../bytes.ts";
import type { CenterAnswer } from "../center.ts";
import { suspension, TickwardenError } from "../error.ts";

/** Where a room is, as of an epoch. */
export interface Route {
  readonly server: string;
  readonly epoch: number;
}

/** Why a client has no server to play on. */
export type WaitCause =
  /** As far as is known the server is alive, so the trouble is on this player's way to it. */
  | "connection"
  /** Neither the server nor any center answers. */
  | "center"
  /** The match is moving to another server. */
  | "newServer"
  /** The server was lost, and no other has room yet. */
  | "freeServer"
  /** The server was lost, and the match waits for the other players to follow it. */
  | "otherPlayers";

/** Why the server is not heard. */
export interface Diagnosis {
  readonly cause: WaitCause;
  /** When the center gives the match up, if it is the center that the client waits for. */
  readonly givesUpAt?: number;
}

/** A request for the route, which with a server's `proof` is also a check-in. */
export interface RouteRequest {
  readonly proof: Uint8Array | undefined;
}

/** The `waiting` field of a center's answer: the center does not hear the room's server. */
interface Outage {
  readonly cause: WaitCause;
  readonly reportedAt: number;
  readonly givesUpAt: number;
}

/** The protocol's pace for asking a center. */
const ASK_EVERY_MS = 500;
/** How long dialling goes on once play has ended, since the room may still have its last words. */
const LINGER_MS = 3000;
/** How long a client whose ticket has worked goes on after the center has refused it. */
const UNKNOWN_TICKET_WAIT_MS = 15_000;
/** For this long after a new route, having no connection is part of the move and not a fault. */
const ARRIVAL_MS = 5000;
/** A server that is heard, and has asked for no check-in for this long, has its center back. */
const OUTAGE_STALE_MS = 15_000;
/** No single answer keeps a client trying for more than a day. */
const MAX_OUTAGE_S = 86_400;
const MAX_PROOF_BYTES = 32;

const CAUSES = new Map<unknown, WaitCause>([
  ["cut_off", "connection"],
  ["new_server", "newServer"],
  ["free_server", "freeServer"],
  ["other_players", "otherPlayers"],
]);

/** Knows where the room is, when to ask a center whether that has changed, and what it said. */
export class RouteFinder {
  #route: Route;
  #isAsking = false;
  #askedAt = -Infinity;
  #proof: Uint8Array | undefined;
  #deadEnd: { error: TickwardenError; at: number } | undefined;
  #outage: Outage | undefined;
  #areCentersSilent = false;
  #hasArrived = false;
  #movedAt = -Infinity;
  #outageEndedAt = -Infinity;

  constructor(server: string) {
    this.#route = { server, epoch: 0 };
  }

  get server(): string {
    return this.#route.server;
  }

  /** Takes a route if it is newer, and says whether it was. */
  learn(route: Route, now: number): boolean {
    if (route.epoch <= this.#route.epoch || !route.server) return false;
    this.#route = route;
    this.#movedAt = now;
    this.#outage = undefined;
    return true;
  }

  /** A server of this epoch has sent its welcome. */
  arrived(epoch: number): void {
    this.#route = { server: this.server, epoch: Math.max(this.#route.epoch, epoch) };
    this.#hasArrived = true;
    this.#movedAt = -Infinity;
    this.#outage = undefined;
  }

  /** A packet from the server outweighs what the centers have said or failed to say. */
  heardServer(now: number): void {
    this.#deadEnd = undefined;
    this.#areCentersSilent = false;
    if (this.#outage && now - this.#outage.reportedAt >= OUTAGE_STALE_MS) this.#outage = undefined;
  }

  /** Keeps the newest proof for the next request. */
  checkIn(proof: Uint8Array): void {
    if (proof.length > 0 && proof.length <= MAX_PROOF_BYTES) this.#proof = proof;
  }

  /** The request to send now, if any. Each one must get an `answered`. */
  takeRequest(isServerLost: boolean, now: number): RouteRequest | undefined {
    const proof = this.#proof;
    const isDue = proof !== undefined || (isServerLost && now - this.#askedAt >= ASK_EVERY_MS);
    if (this.#isAsking || !isDue) return undefined;
    this.#isAsking = true;
    this.#askedAt = now;
    this.#proof = undefined;
    return { proof };
  }

  /** Takes a center's answer, if one came, and says whether it has a newer route. */
  answered(answer: CenterAnswer | undefined, now: number, isRoomGone: boolean): boolean {
    this.#isAsking = false;
    if (answer?.status === 401) {
      const message = "The ticket opens nothing: it was reissued, or its match was deleted.";
      // A store that has gone back knows the match again once its server has reminded it.
      const at = now + (this.#hasArrived && !isRoomGone ? UNKNOWN_TICKET_WAIT_MS : 0);
      const error = new TickwardenError("ticket", message);
      this.#deadEnd = { error, at: Math.min(at, this.#deadEnd?.at ?? at) };
      return false;
    }
    const { state, server, epoch, waiting } = answer?.status === 200 ? parseBody(answer.body) : {};
    this.#areCentersSilent = typeof state !== "string";
    if (this.#areCentersSilent) return false;
    // Neither is final: a store may catch up, and a match be resumed.
    const code = this.#deadEnd?.error.code;
    if (code === "ticket" || (code === "suspended" && state !== "suspended"))
      this.#deadEnd = undefined;
    if (state === "suspended") {
      this.#deadEnd ??= { error: suspension(), at: now };
    } else if (state !== "loading" && state !== "running") {
      const error =
        state === "cancelled"
          ? new TickwardenError("cancelled", "The match was cancelled.")
          : new TickwardenError("over", "The match is over.");
      this.#deadEnd ??= { error, at: now + LINGER_MS };
    }
    const isNewer =
      typeof server === "string" && typeof epoch === "number" && this.learn({ server, epoch }, now);
    const outage = parseOutage(waiting, now);
    if (this.#outage && !outage) this.#outageEndedAt = now;
    this.#outage = outage;
    return isNewer;
  }

  /** Why there is no use in dialling any more, if there is none. */
  deadEnd(now: number): TickwardenError | undefined {
    return this.#deadEnd && now >= this.#deadEnd.at ? this.#deadEnd.error : undefined;
  }

  /**
   * When a wait of `limitMs` that began at `since` is over. It lasts as long as the center waits,
   * and begins again when the room comes back, so that there is time to reach it.
   */
  deadline(since: number, limitMs: number): number {
    const own = Math.max(since, this.#movedAt, this.#outageEndedAt) + limitMs;
    return Math.max(own, this.#outage?.givesUpAt ?? own);
  }

  diagnose(now: number): Diagnosis {
    if (this.#areCentersSilent) return { cause: "center" };
    if (this.#outage && this.#outage.cause !== "connection") return this.#outage;
    return { cause: now - this.#movedAt < ARRIVAL_MS ? "newServer" : "connection" };
  }
}

function parseOutage(waiting: unknown, now: number): Outage | undefined {
  if (typeof waiting !== "object" || waiting === null) return undefined;
  const { cause, gives_up_in_s: seconds } = waiting as Record<string, unknown>;
  if (typeof seconds !== "number") return undefined;
  const givesUpAt = now + 1000 * Math.min(Math.max(seconds, 0), MAX_OUTAGE_S);
  return { cause: CAUSES.get(cause) ?? "newServer", reportedAt: now, givesUpAt };
}

function parseBody(body: Uint8Array): Record<string, unknown> {
  try {
    return Object(JSON.parse(fromUtf8(body))) as Record<string, unknown>;
  } catch {
    // A captive portal answers 200 too. That is as good as no answer.
    return {};
  }
}
