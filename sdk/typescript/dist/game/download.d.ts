import { type CenterOptions } from "../center.ts";
import { Build } from "./build.ts";
import type { MatchSetup } from "./simulation.ts";
export interface FetchBuildOptions extends CenterOptions {
    /** They are tried in order. */
    readonly centers: readonly string[];
    /** In bytes. `total` is undefined if the center does not give it. */
    readonly onProgress?: (received: number, total: number | undefined) => void;
    /** Cancels the download, which then rejects with the signal's reason. */
    readonly signal?: AbortSignal;
}
/** Downloads the build that has this SHA-256, in hex, checks that it has, and compiles it. */
export declare function fetchBuild(digest: string, options: FetchBuildOptions): Promise<Build>;
/** Gives the setup with the assets that it names, each checked against its SHA-256. */
export declare function fetchAssets(setup: MatchSetup, options: FetchBuildOptions): Promise<MatchSetup>;
/** The drawing script that was published for the build with this SHA-256, if there is one. */
export declare function fetchDrawing(digest: string, options: FetchBuildOptions): Promise<string | undefined>;
