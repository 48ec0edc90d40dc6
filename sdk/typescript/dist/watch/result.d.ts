/** A match's result, in the shape that the HTTP API gives it. */
export interface MatchResult {
    readonly match_id: string;
    readonly game: string;
    readonly frames: number;
    readonly final_hash?: string | null;
    readonly outcome: "win" | "draw" | "loss" | "no_contest" | "inconclusive";
    /** Why it is no contest, or inconclusive. */
    readonly reason?: string | null;
    readonly winning_team?: number | null;
    readonly ended_by?: "game" | "forfeit" | "time_up" | "operator" | null;
    readonly basis: "resimulation" | "unanimous" | "majority" | "server" | "none";
    /** The game's own. */
    readonly summary?: unknown;
    readonly seats: readonly SeatResult[];
    /** For a fork: the match whose log it begins with, and the last frame of that. */
    readonly from?: {
        readonly match: string;
        readonly frame: number;
    };
}
export interface SeatResult {
    readonly seat: number;
    readonly player?: string | null;
    readonly team: number;
    readonly place?: number | null;
    readonly sync?: string | null;
    readonly diverged_at?: number | null;
    readonly forfeited_at?: number | null;
    /** Every player who had it, if it was given to one after the start. The rest is of the last. */
    readonly holders?: readonly Holder[];
}
/** One player's time in a seat. */
export interface Holder {
    readonly player: string;
    readonly from_frame: number;
    readonly to_frame: number;
    readonly forfeited: boolean;
    readonly sync: string;
    readonly diverged_at?: number | null;
}
/** Throws unless each field has its type, since anybody can write a replay. */
export declare function parseResult(json: string): MatchResult;
