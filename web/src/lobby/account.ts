import type { LobbyApi } from "../api/lobby-api.ts";
import type { Me } from "../api/lobby-types.ts";
import { Cell } from "../ui/cell.ts";

const FIRST_RETRY_MS = 500;
/** Under the 15 s after which the lobby takes a silent player out of the queue. */
const LONGEST_RETRY_MS = 8000;

/** The latest word on the player who is signed in. */
export class Account<Api extends Pick<LobbyApi, "me"> = LobbyApi> {
  readonly api: Api;
  readonly me = new Cell<Me | undefined>(undefined);
  /** Why `me` may be out of date. */
  readonly error = new Cell<unknown>(undefined);
  readonly #onNewMatch: (id: string) => void;
  #lastMatch: string | undefined;
  #poll = new AbortController();
  #lastAct: Promise<unknown> = Promise.resolve();

  /** A match that is there from the first answer on is not new: the player has come back. */
  constructor(api: Api, onNewMatch: (id: string) => void) {
    this.api = api;
    this.#onNewMatch = onNewMatch;
  }

  /** Keeps `me` fresh. No timer stands between two good answers, as hidden tabs throttle them. */
  async follow(stop: AbortSignal): Promise<void> {
    stop.addEventListener("abort", () => this.#poll.abort());
    let retryMs = FIRST_RETRY_MS;
    while (!stop.aborted) {
      const { signal } = (this.#poll = new AbortController());
      try {
        // After an error any answer is news, so none is waited for.
        const unless = this.error.value === undefined ? this.me.value?.tag : undefined;
        const me = await this.api.me(unless, signal);
        if (!signal.aborted) this.#take(me);
        retryMs = FIRST_RETRY_MS;
      } catch (error) {
        if (signal.aborted) continue;
        this.error.set(error);
        await new Promise((resolve) => setTimeout(resolve, retryMs));
        retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
      }
    }
  }

  /** Calls go one at a time, so that a hero picked just before "Play" is the one that plays. */
  act(call: (api: Api) => Promise<Me>): Promise<void> {
    const done = this.#lastAct.then(async () => {
      const me = await call(this.api);
      // The poll under way may have been answered before this, and would undo it.
      this.#poll.abort();
      this.#take(me);
    });
    this.#lastAct = done.catch(() => undefined);
    return done;
  }

  #take(me: Me): void {
    const isFirst = this.me.value === undefined;
    this.me.set(me);
    this.error.set(undefined);
    if (me.match === null || me.match.id === this.#lastMatch) return;
    this.#lastMatch = me.match.id;
    if (!isFirst) this.#onNewMatch(me.match.id);
  }
}
