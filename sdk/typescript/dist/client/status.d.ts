import type { Outcome } from "../game/simulation.ts";
import type { WaitCause } from "../link/route.ts";
/** What {@link Client.poll} gives, and what to show for it. */
export type Status = 
/** No server has answered yet. */
"connecting"
/** Seats are loading, perhaps this one. Show `loadingProgress`. */
 | "loading" | "playing"
/** Over a second behind. Show a bar, from `catchUp`. */
 | "catchingUp"
/** Show who paused and for how long, from `paused`. */
 | "paused"
/** This client had diverged. Show the match, which may jump. */
 | "repairing"
/** Show why, from `waiting`. Commands are kept. */
 | "reconnecting"
/** Show `ending`, which a failover could still take back. */
 | "ending"
/** Final: the room has closed, this seat has surrendered, or `close()` was called. */
 | "finished"
/** Final: see `error`. */
 | "failed";
/** How this client's game ended, or in a streamed match the server's. The result is the center's. */
export interface Ending {
    readonly frame: number;
    /** In hex. In a streamed match it is that of this seat's view. */
    readonly hash: string;
    readonly outcome: Outcome;
}
/** Why a client has no server to play on, and for how long. */
export interface Waiting {
    readonly cause: WaitCause;
    /** Since it last heard a server that it could play on. */
    readonly elapsedMs: number;
    /** How much longer it will try, if nothing changes. */
    readonly givesUpInMs: number;
}
export interface CatchUp {
    readonly frame: number;
    /** The newest frame that the match is known to have. */
    readonly target: number;
    /** From 0 to 1. */
    readonly fraction: number;
}
export interface Pause {
    /** Who paused. */
    readonly seat: number;
    /** Until frames go on. */
    readonly resumesInMs: number;
}
/** A seat that is away, or over 1.5 s behind. */
export interface Lag {
    readonly seat: number;
    readonly behindMs: number;
    /** While it is away: the playing time until it forfeits. */
    readonly forfeitsInSeconds: number | undefined;
}
export interface LinkStats {
    /** Smoothed. Undefined until it has been measured. */
    readonly roundTripMs: number | undefined;
    /** How unevenly frames arrive. */
    readonly jitterMs: number;
    /** How long the jitter buffer holds back a frame that is on time. */
    readonly bufferMs: number;
    /** Frames that have arrived and have not been run. */
    readonly bufferedFrames: number;
    readonly bytesSent: number;
    readonly bytesReceived: number;
}
export type Audience = "all" | "team";
