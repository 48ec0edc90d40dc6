import type { LobbyMatch } from "../api/lobby-types.ts";
import type { Tone } from "../ui/marks.tsx";
import { TEAM_NAMES } from "./game.ts";

/** How a match went for one of its players, or with none named, how it went. */
export function outcomeOf(match: LobbyMatch, player?: string): { word: string; tone: Tone } {
  const { state, result, seats } = match;
  if (state === "cancelled") return { word: "Cancelled", tone: "neutral" };
  if (state === "loading") return { word: "Starting", tone: "info" };
  if (state === "running") return { word: "Live", tone: "info" };
  if (state === "checking" || !result) return { word: "Checking", tone: "info" };
  if (result.outcome === "draw") return { word: "Draw", tone: "neutral" };
  if (result.winning_team === null) return { word: "No result", tone: "neutral" };

  const own = seats.find((seat) => seat.player === player);
  if (!own) return { word: `${TEAM_NAMES[result.winning_team] ?? "A team"} won`, tone: "neutral" };
  // Whoever left did not win, however their team got on without them.
  const hasLeft = result.seats[own.seat]?.forfeited_at !== undefined;
  if (hasLeft && own.team === result.winning_team) return { word: "Forfeit", tone: "bad" };
  return own.team === result.winning_team
    ? { word: "Victory", tone: "good" }
    : { word: "Defeat", tone: "bad" };
}
