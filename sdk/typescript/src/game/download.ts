import { sha256 } from "@noble/hashes/sha2.js";
import { toHex } from "../bytes.ts";
import { askCenter, describeRefusal, type CenterOptions } from "../center.ts";
import { TickwardenError } from "../error.ts";
import { Build, MAX_BUILD_BYTES } from "./build.ts";

export interface FetchBuildOptions extends CenterOptions {
  /** They are tried in order. */
  readonly centers: readonly string[];
  /** In bytes. `total` is undefined if the center does not give it. */
  readonly onProgress?: (received: number, total: number | undefined) => void;
  /** Cancels the download, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** A download that stands still this long has failed, even on a phone. */
const IDLE_TIMEOUT_MS = 20_000;

/** Downloads the build that has this SHA-256, in hex, checks that it has, and compiles it. */
export async function fetchBuild(digest: string, options: FetchBuildOptions): Promise<Build> {
  if (!/^[0-9a-f]{64}$/i.test(digest)) {
    throw new TickwardenError("usage", "A build is named by a SHA-256 of 64 hex digits.");
  }
  let failure: unknown = new TickwardenError("usage", "No center was given to ask for the build.");
  for (const center of options.centers) {
    try {
      return await Build.compile(await download(digest.toLowerCase(), center, options));
    } catch (thrown) {
      options.signal?.throwIfAborted();
      failure = thrown;
    }
  }
  throw failure;
}

async function download(
  digest: string,
  center: string,
  options: FetchBuildOptions,
): Promise<Uint8Array> {
  const answer = await askCenter({
    ...options,
    center,
    path: `/v1/builds/${digest}`,
    maxBytes: MAX_BUILD_BYTES,
    idleTimeoutMs: IDLE_TIMEOUT_MS,
  });
  if (answer.status === 404) {
    throw new TickwardenError("build", `The center at ${center} does not have build ${digest}.`);
  }
  if (answer.status !== 200) {
    const message = `The center at ${center} answered ${describeRefusal(answer)} for the build.`;
    throw new TickwardenError("unreachable", message);
  }
  if (toHex(sha256(answer.body)) !== digest) {
    throw new TickwardenError("build", `What ${center} sent is not build ${digest}.`);
  }
  return answer.body;
}
