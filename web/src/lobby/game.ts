import type { Lobby } from "../api/lobby-types.ts";
import { capitalised } from "../ui/wording.ts";

/** The lobby's game, without its version. */
export function gameName({ game }: Lobby): string {
  return capitalised(game.replace(/@.*/, ""));
}

export function isSkirmish(lobby: Lobby): boolean {
  return gameName(lobby) === "Skirmish";
}
