// A match's result, as `docs/api.md` gives it.

export type MatchState = "loading" | "running" | "checking" | "finished" | "cancelled";
export type CancelReason = "not_loaded" | "server_lost" | "operator";

export interface MatchResult {
  match_id: string;
  game: string;
  frames: number;
  final_hash: string | null;
  outcome: "win" | "draw" | "no_contest" | "inconclusive";
  reason?: string;
  winning_team: number | null;
  ended_by: "game" | "forfeit" | "time_up" | "operator" | null;
  basis: "resimulation" | "unanimous" | "majority" | "none";
  summary: unknown;
  seats: SeatResult[];
}

export interface SeatResult {
  seat: number;
  player: string;
  team: number;
  place: number | null;
  sync: "ok" | "diverged" | "unknown";
  diverged_at?: number;
  forfeited_at?: number;
}

/** Whether a match has come to its last state. */
export function isOver(state: MatchState): boolean {
  return state === "finished" || state === "cancelled";
}
