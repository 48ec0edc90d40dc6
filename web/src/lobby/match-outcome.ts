import type { LobbyMatch } from "../api/lobby-types.ts";
import { fateOf } from "../api/result.ts";
import { teamName } from "../skirmish/wording.ts";
import type { Tone } from "../ui/marks.tsx";

interface Outcome {
  word: string;
  tone: Tone;
}

const TONES: Partial<Record<string, Tone>> = { Victory: "good", Defeat: "bad" };

/** How a match went for one of its players, or with none named, how it went. */
export function outcomeOf(match: LobbyMatch, player?: string): Outcome {
  const { state, result } = match;
  if (state === "cancelled") return { word: "Cancelled", tone: "neutral" };
  if (state === "loading") return { word: "Starting", tone: "info" };
  if (state === "running") return { word: "Live", tone: "info" };
  if (state === "checking" || !result) return { word: "Checking", tone: "info" };

  const own = result.seats.find((seat) => seat.player === player);
  if (!own && result.winning_team !== null) {
    return { word: `${teamName(result.winning_team)} won`, tone: "neutral" };
  }
  const word = !own && result.outcome === "draw" ? "Draw" : fateOf(result, own);
  return { word, tone: TONES[word] ?? "neutral" };
}
