import { fromUtf8 } from "../bytes.ts";
import type { CenterAnswer } from "../center.ts";
import { TickwardenError } from "../error.ts";

/** Where a room is, as of an epoch. */
export interface Route {
  readonly server: string;
  readonly epoch: number;
}

/** The protocol's pace for asking a center. */
const ASK_EVERY_MS = 500;
/** How long dialling goes on once play has ended, since the room may still have its last words. */
const LINGER_MS = 3000;

/** Knows where the room is, and when to ask a center whether that has changed. */
export class RouteFinder {
  #route: Route;
  #isAsking = false;
  #askedAt = -Infinity;
  #deadEnd: { error: TickwardenError; at: number } | undefined;

  constructor(server: string) {
    this.#route = { server, epoch: 0 };
  }

  get server(): string {
    return this.#route.server;
  }

  /** Takes a route if it is newer, and says whether it was. */
  learn(route: Route): boolean {
    if (route.epoch <= this.#route.epoch || !route.server) return false;
    this.#route = route;
    return true;
  }

  /** Whether to send a question now. Each one must get an `answered`. */
  beginsToAsk(now: number): boolean {
    if (this.#isAsking || now - this.#askedAt < ASK_EVERY_MS) return false;
    this.#isAsking = true;
    this.#askedAt = now;
    return true;
  }

  /** Takes a center's answer, if one came, and says whether it has a newer route. */
  answered(answer: CenterAnswer | undefined, now: number): boolean {
    this.#isAsking = false;
    if (answer?.status === 401) {
      const message = "The ticket opens nothing: it was reissued, or its match was deleted.";
      this.#deadEnd = { error: new TickwardenError("ticket", message), at: now };
    }
    if (answer?.status !== 200) return false;
    const { state, server, epoch } = parseObject(answer.body);
    if (typeof state === "string" && state !== "loading" && state !== "running") {
      const error =
        state === "cancelled"
          ? new TickwardenError("cancelled", "The match was cancelled.")
          : new TickwardenError("over", "The match is over.");
      this.#deadEnd ??= { error, at: now + LINGER_MS };
    }
    return typeof server === "string" && typeof epoch === "number" && this.learn({ server, epoch });
  }

  /** Why there is no use in dialling any more, if there is none. */
  deadEnd(now: number): TickwardenError | undefined {
    return this.#deadEnd && now >= this.#deadEnd.at ? this.#deadEnd.error : undefined;
  }
}

function parseObject(body: Uint8Array): Record<string, unknown> {
  try {
    return Object(JSON.parse(fromUtf8(body))) as Record<string, unknown>;
  } catch {
    // A captive portal answers 200 too. That is as good as no answer.
    return {};
  }
}
