import type { Frame, LogEvent } from "../game/frame.ts";
import type { MatchSetup } from "../game/simulation.ts";
import { type MatchResult } from "./result.ts";
import { type Seal } from "./signature.ts";
/** What a `.twr` file holds. */
export interface Replay {
    readonly header: ReplayHeader;
    /** From frame 1. They may run on a little past the game's ending. */
    readonly frames: readonly Frame[];
    /** The log's events, in order. */
    readonly events: readonly LogEvent[];
    /** Those that were found while play went on, in order of their frames. */
    readonly divergences: readonly Divergence[];
    /** As it was recorded. Anybody can write one, so call `checkSignature` before you rely on it. */
    readonly result: MatchResult | undefined;
    /** What `checkSignature` checks. Undefined unless the file has both a signature and a result. */
    readonly seal?: Seal;
    /** False if the file is cut short, or the match had no result. */
    readonly isComplete: boolean;
}
export interface ReplayHeader {
    readonly matchId: string;
    /** `name@version` */
    readonly game: string;
    /** In hex. Undefined for a game with no build. */
    readonly buildSha256: string | undefined;
    readonly setup: MatchSetup;
    /** A player's id for each seat. A bot's may be empty. */
    readonly players: readonly string[];
    /** The matchmaker's own JSON, or empty. */
    readonly metadata: string;
    readonly createdUnixMs: number;
}
/** A seat's game was found to be wrong. */
export interface Divergence {
    readonly seat: number;
    /** The first frame at which the evidence shows it. */
    readonly frame: number;
    /** The frame in which the seat was told. */
    readonly namedAt: number;
    /** The frame in which it had repaired itself, if it did. */
    readonly repairedAt: number | undefined;
}
/**
 * Reads a replay. A file that is cut short is read to its last whole chunk. One that is no replay,
 * is damaged or is from a later release throws an error whose message can be shown.
 */
export declare function readReplay(bytes: Uint8Array): Replay;
