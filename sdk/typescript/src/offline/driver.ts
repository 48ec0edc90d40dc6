import { toHex } from "../bytes.ts";
import { askCenter, describeRefusal } from "../center.ts";
import { AssetFetcher } from "../client/asset-fetcher.ts";
import type { ClientOptions } from "../client/options.ts";
import { asError, messageOf, TickwardenError } from "../error.ts";
import { routePass } from "../link/handshake.ts";
import type { SeatKey, Ticket } from "../ticket.ts";
import { defaultRunStore, type RunStore } from "./run-store.ts";
import type { OfflineSession } from "./session.ts";

const RETRY_MS = 2000;
/** Then the client fails, and a later one tries again. */
const PATIENCE_MS = 120_000;
const MAX_ANSWER_BYTES = 16 * 1024;
/** An upload has 30 s, and a second more for each 16 KiB. */
const UPLOAD_MS = 30_000;
const BYTES_PER_MS = 16;
/** Besides any of 500 and up. 425 comes of a clock that runs a little fast. */
const PASSING_STATUSES = [408, 425];

/** All of an offline run's I/O: its store, its assets and the upload of its log. */
export class OfflineDriver {
  readonly #session: OfflineSession<unknown>;
  readonly #ticket: Ticket;
  readonly #pass: string;
  readonly #options: ClientOptions<unknown> & { centers: readonly string[] };
  readonly #assets: AssetFetcher;
  readonly #abort = new AbortController();
  readonly #store: RunStore | null;
  readonly #names: { log: string; surrendered: string };
  #savedFrames = 0;
  #isMarked = false;
  #endedAt: number | undefined;
  #uploadAt = 0;
  #tries = 0;

  /** Has the session go on from what the store holds of its run. */
  constructor(
    session: OfflineSession<unknown>,
    ticket: Ticket,
    key: SeatKey,
    options: ClientOptions<unknown>,
  ) {
    this.#session = session;
    this.#ticket = ticket;
    this.#pass = routePass(key);
    this.#options = { ...options, centers: options.centers ?? ticket.centers };
    this.#assets = new AssetFetcher(session, this.#options, this.#abort.signal, () => this.flush());
    this.#store = options.runStore === undefined ? defaultRunStore() : options.runStore;
    this.#names = { log: `${toHex(key.room)}.log`, surrendered: `${toHex(key.room)}.surrendered` };
    this.#withStore((store) => this.#restore(store));
    this.flush();
  }

  /** Carries out whatever the session wants done. */
  flush(): void {
    if (this.#abort.signal.aborted) return;
    this.#withStore((store) => this.#save(store));
    if (this.#session.isOver) {
      this.#abort.abort();
      return;
    }
    this.#assets.poll();
    if (this.#session.status === "ending" && performance.now() >= this.#uploadAt)
      void this.#upload();
  }

  #withStore(use: (store: RunStore) => void): void {
    try {
      if (this.#store) use(this.#store);
    } catch (cause) {
      this.#session.fail(asError(cause, "runStore", "The run cannot be kept"));
    }
  }

  #restore(store: RunStore): void {
    const { frames } = this.#session;
    const saved = store.read(this.#names.log) ?? new Uint8Array();
    frames.restore(saved);
    this.#isMarked = this.#session.hasSurrendered =
      store.read(this.#names.surrendered) !== undefined;
    // What follows the last whole frame must not stand before the next.
    if (frames.encodeAfter(0).length < saved.length) store.remove(this.#names.log);
    else this.#savedFrames = frames.log.length;
  }

  #save(store: RunStore): void {
    const { frames, hasSurrendered } = this.#session;
    if (frames.log.length > this.#savedFrames)
      store.append(this.#names.log, frames.encodeAfter(this.#savedFrames));
    if (hasSurrendered && !this.#isMarked) store.append(this.#names.surrendered, new Uint8Array());
    [this.#savedFrames, this.#isMarked] = [frames.log.length, hasSurrendered];
  }

  async #upload(): Promise<void> {
    const { frames, play } = this.#session;
    const { centers, fetch } = this.#options;
    const body = frames.encodeAfter(0);
    this.#uploadAt = Infinity;
    this.#endedAt ??= performance.now();
    try {
      const query = play?.frame === frames.log.length ? `?hash=${play.hash}` : "";
      const answer = await askCenter({
        center: centers[this.#tries++ % centers.length] ?? "",
        method: "PUT",
        path: `/v1/matches/${encodeURIComponent(this.#ticket.matchId)}/log${query}`,
        pass: this.#pass,
        body,
        maxBytes: MAX_ANSWER_BYTES,
        idleTimeoutMs: UPLOAD_MS + body.length / BYTES_PER_MS,
        fetch,
        signal: this.#abort.signal,
      });
      const { status } = answer;
      if (status === 202) this.#finish();
      else if (status < 400 || status >= 500 || PASSING_STATUSES.includes(status))
        this.#retry(describeRefusal(answer));
      else
        this.#session.fail(
          new TickwardenError(
            status === 401 ? "ticket" : "uploadRefused",
            `The run is refused: ${describeRefusal(answer)}.`,
          ),
        );
    } catch (cause) {
      this.#retry(messageOf(cause));
    }
    this.flush();
  }

  #finish(): void {
    this.#session.waiting = undefined;
    this.#session.close();
    this.#withStore((store) => Object.values(this.#names).forEach((name) => store.remove(name)));
  }

  #retry(why: string): void {
    const now = performance.now();
    const elapsedMs = now - (this.#endedAt ?? now);
    this.#uploadAt = now + RETRY_MS;
    this.#session.waiting = {
      cause: "center",
      elapsedMs,
      givesUpInMs: Math.max(PATIENCE_MS - elapsedMs, 0),
    };
    if (elapsedMs < PATIENCE_MS) return;
    this.#session.fail(
      new TickwardenError("notUploaded", `The run has not been uploaded yet: ${why}`),
    );
  }
}
