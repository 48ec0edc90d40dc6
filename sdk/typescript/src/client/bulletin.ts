import { Declined, type Notice } from "../generated/play_pb.ts";
import type { DeclineReason, EventQueue } from "./events.ts";
import type { Lag, Pause } from "./status.ts";

type News = Extract<
  Notice["kind"],
  { case: "loading" | "pauses" | "lagging" | "chat" | "declined" }
>;

const REASONS: Record<number, DeclineReason | undefined> = {
  [Declined.NOT_PLAYING]: "notPlaying",
  [Declined.NO_PAUSE_LEFT]: "noPauseLeft",
  [Declined.ALREADY_PAUSED]: "alreadyPaused",
  [Declined.NOT_OWN_PAUSE]: "notOwnPause",
  [Declined.CHAT_TOO_FAST]: "chatTooFast",
  [Declined.CHAT_MALFORMED]: "chatMalformed",
};

/** What the server says about the room for the player to see. None of it touches the game. */
export class Bulletin {
  loading: readonly number[] = [];
  lagging: readonly Lag[] = [];
  pauseBudgetsMs: readonly number[] = [];
  readonly #events: EventQueue;
  #pause: { seat: number; endsAt: number } | undefined;

  constructor(events: EventQueue) {
    this.#events = events;
  }

  pause(now: number): Pause | undefined {
    if (!this.#pause) return undefined;
    return { seat: this.#pause.seat, resumesInMs: Math.max(this.#pause.endsAt - now, 0) };
  }

  /** A new connection is told what holds now, but not what has ended meanwhile. */
  welcomed(seats: number): void {
    this.#pause = undefined;
    this.lagging = [];
    if (this.loading.length === 0) this.loading = new Array<number>(seats).fill(0);
  }

  post(news: News, now: number): void {
    switch (news.case) {
      case "loading":
        this.loading = [...news.value.percent];
        break;
      case "pauses": {
        const { seat, resumesInMs, budgetMs } = news.value;
        this.#pause = seat === undefined ? undefined : { seat, endsAt: now + resumesInMs };
        this.pauseBudgetsMs = budgetMs;
        break;
      }
      case "lagging":
        this.lagging = news.value.seats.map(({ seat, behindMs, forfeitsInS }) => {
          return { seat, behindMs, forfeitsInSeconds: forfeitsInS };
        });
        break;
      case "chat": {
        const { seat, text, isForTeam } = news.value;
        this.#events.push({ kind: "chat", seat, text, audience: isForTeam ? "team" : "all" });
        break;
      }
      case "declined":
        this.#events.push({ kind: "declined", reason: REASONS[news.value] ?? "unknown" });
    }
  }
}
