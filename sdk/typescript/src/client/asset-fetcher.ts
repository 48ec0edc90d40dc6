import { asError, type TickwardenError } from "../error.ts";
import { fetchAssets } from "../game/download.ts";
import type { MatchSetup } from "../game/simulation.ts";
import type { ClientOptions } from "./options.ts";

/** Assets are asked for again after this long, for two minutes, while no center answers. */
const RETRY_MS = 2000;
const PATIENCE_MS = 120_000;

/** A session, as far as its assets concern it. */
interface Taker {
  readonly setupWithoutAssets: MatchSetup | undefined;
  takeAssets(setup: MatchSetup): void;
  fail(error: TickwardenError): void;
}

/** Downloads a match's assets for its session. */
export class AssetFetcher {
  readonly #session: Taker;
  readonly #options: Parameters<typeof fetchAssets>[1];
  readonly #onDone: () => void;
  #fetchAt = 0;
  #failedAt: number | undefined;

  constructor(
    session: Taker,
    { centers, fetch, onAssetProgress }: ClientOptions<unknown> & { centers: readonly string[] },
    signal: AbortSignal,
    onDone: () => void,
  ) {
    this.#session = session;
    this.#options = { centers, fetch, onProgress: onAssetProgress, signal };
    this.#onDone = onDone;
  }

  /** Begins a download, if one is wanted and due. */
  poll(): void {
    const setup = this.#session.setupWithoutAssets;
    if (setup && performance.now() >= this.#fetchAt) void this.#fetch(setup);
  }

  async #fetch(setup: MatchSetup): Promise<void> {
    this.#fetchAt = Infinity;
    try {
      this.#session.takeAssets(await fetchAssets(setup, this.#options));
    } catch (cause) {
      const error = asError(cause, "asset", "An asset cannot be fetched");
      const now = performance.now();
      this.#failedAt ??= now;
      if (error.code === "unreachable" && now - this.#failedAt < PATIENCE_MS)
        this.#fetchAt = now + RETRY_MS;
      else this.#session.fail(error);
    }
    this.#onDone();
  }
}
