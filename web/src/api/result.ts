// A match's result, as `docs/api.md` gives it.

export type MatchState =
  "loading" | "running" | "suspended" | "checking" | "finished" | "cancelled";
export type CancelReason =
  "not_loaded" | "server_lost" | "operator" | "deserted" | "missing_asset" | "expired";

export interface MatchResult {
  match_id: string;
  game: string;
  frames: number;
  final_hash: string | null;
  outcome: "win" | "draw" | "loss" | "no_contest" | "inconclusive";
  reason?: string;
  winning_team: number | null;
  ended_by: "game" | "forfeit" | "time_up" | "operator" | null;
  basis: "resimulation" | "unanimous" | "majority" | "server" | "none";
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

/**
 * How a match went for a seat. As for the ratings, one that forfeited has lost in any case, unless
 * it was among the last players and they all dropped out together.
 */
export function fateOf(
  { outcome, winning_team, seats }: MatchResult,
  seat: SeatResult | undefined,
): "Victory" | "Defeat" | "Draw" | "No result" {
  if (!seat || outcome === "no_contest" || outcome === "inconclusive") return "No result";
  const { forfeited_at } = seat;
  if (forfeited_at !== undefined) {
    const wasOutlasted = seats.some((other) => (other.forfeited_at ?? Infinity) > forfeited_at);
    return wasOutlasted ? "Defeat" : "No result";
  }
  if (outcome === "draw") return "Draw";
  return seat.team === winning_team ? "Victory" : "Defeat";
}
