import { sha256 } from "@noble/hashes/sha2.js";
import { fromUtf8, toHex } from "../bytes.ts";
import { askCenter, describeRefusal, type CenterOptions } from "../center.ts";
import { TickwardenError } from "../error.ts";
import { Build, MAX_BUILD_BYTES } from "./build.ts";
import type { MatchSetup } from "./simulation.ts";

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
const MAX_ASSET_BYTES = 64 * 1024 * 1024;
const MAX_MATCH_ASSET_BYTES = 128 * 1024 * 1024;
const MAX_DRAWING_BYTES = 4 * 1024 * 1024;

/** Those of the last match that had any. A browser also keeps them in its HTTP cache. */
let lastAssets = new Map<string, Uint8Array>();

/** Downloads the build that has this SHA-256, in hex, checks that it has, and compiles it. */
export async function fetchBuild(digest: string, options: FetchBuildOptions): Promise<Build> {
  return Build.compile(await fetchFile("build", digest, MAX_BUILD_BYTES, options));
}

/** Gives the setup with the assets that it names, each checked against its SHA-256. */
export async function fetchAssets(
  setup: MatchSetup,
  options: FetchBuildOptions,
): Promise<MatchSetup> {
  const [found, assets] = [new Map<string, Uint8Array>(), [] as Uint8Array[]];
  const earlier = lastAssets;
  for (const digest of setup.assetSha256s) {
    const held = found.get(digest) ?? earlier.get(digest);
    const asset = held ?? (await fetchFile("asset", digest, MAX_ASSET_BYTES, options));
    // At once, so that a retry goes on from here.
    lastAssets = found.set(digest, asset);
    assets.push(asset);
    if (assets.reduce((sum, { length }) => sum + length, 0) > MAX_MATCH_ASSET_BYTES) {
      throw new TickwardenError("asset", "The assets are larger than those of any match.");
    }
  }
  return { ...setup, assets };
}

/** The drawing script that was published for the build with this SHA-256, if there is one. */
export async function fetchDrawing(
  digest: string,
  options: FetchBuildOptions,
): Promise<string | undefined> {
  const path = `/v1/builds/${checked(digest)}/drawing`;
  return fromAnyCenter(options, async (center) => {
    const answer = await get(center, path, MAX_DRAWING_BYTES, options);
    return answer && fromUtf8(answer);
  });
}

function checked(digest: string): string {
  if (/^[0-9a-f]{64}$/i.test(digest)) return digest.toLowerCase();
  throw new TickwardenError("usage", "A build or an asset is named by a SHA-256 of 64 hex digits.");
}

async function fetchFile(
  kind: "build" | "asset",
  name: string,
  maxBytes: number,
  options: FetchBuildOptions,
): Promise<Uint8Array> {
  const digest = checked(name);
  return fromAnyCenter(options, async (center) => {
    const bytes = await get(center, `/v1/${kind}s/${digest}`, maxBytes, options);
    if (!bytes)
      throw new TickwardenError(kind, `The center at ${center} does not have ${kind} ${digest}.`);
    if (toHex(sha256(bytes)) === digest) return bytes;
    throw new TickwardenError(kind, `What ${center} sent is not ${kind} ${digest}.`);
  });
}

async function fromAnyCenter<Answer>(
  options: FetchBuildOptions,
  ask: (center: string) => Promise<Answer>,
): Promise<Answer> {
  let failure: unknown = new TickwardenError("usage", "No center was given to download from.");
  for (const center of options.centers) {
    try {
      return await ask(center);
    } catch (thrown) {
      options.signal?.throwIfAborted();
      failure = thrown;
    }
  }
  throw failure;
}

/** Undefined if the center has no such thing. */
async function get(
  center: string,
  path: string,
  maxBytes: number,
  options: FetchBuildOptions,
): Promise<Uint8Array | undefined> {
  const answer = await askCenter({
    ...options,
    center,
    path,
    maxBytes,
    idleTimeoutMs: IDLE_TIMEOUT_MS,
  });
  if (answer.status === 200) return answer.body;
  if (answer.status === 404) return undefined;
  const message = `The center at ${center} answered ${describeRefusal(answer)} for ${path}.`;
  throw new TickwardenError("unreachable", message);
}
