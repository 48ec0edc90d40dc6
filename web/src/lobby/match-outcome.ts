import type { LobbyMatch } from "../api/lobby-types.ts";
import type { Tone } from "../ui/marks.tsx";
import { TEAM_NAMES } from "./game.ts";

interface Outcome {
  word: string;
  tone: Tone;
}

const DEFEAT: Outcome = { word: "Defeat", tone: "bad" };

/** How a match went for one of its players, or with none named, how it went. */
export function outcomeOf(match: LobbyMatch, player?: string): Outcome {
  const { state, result } = match;
  if (state === "cancelled") return { word: "Cancelled", tone: "neutral" };
  if (state === "loading") return { word: "Starting", tone: "info" };
  if (state === "running") return { word: "Live", tone: "info" };
  if (state === "checking" || !result) return { word: "Checking", tone: "info" };
  if (result.outcome !== "win" && result.outcome !== "draw") {
    return { word: "No result", tone: "neutral" };
  }

  const own = result.seats.find((seat) => seat.player === player);
  // As for the ratings, a seat that forfeited has lost whatever its team went on to do.
  if (own?.forfeited_at !== undefined) return DEFEAT;
  const winner = result.winning_team;
  if (winner === null) return { word: "Draw", tone: "neutral" };
  if (!own) return { word: `${TEAM_NAMES[winner] ?? "A team"} won`, tone: "neutral" };
  return own.team === winner ? { word: "Victory", tone: "good" } : DEFEAT;
}
