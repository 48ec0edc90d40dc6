// The lobby's bodies, as `docs/lobby.md` gives them.

import type { CancelReason, MatchResult, MatchState } from "./result.ts";

export const MODES = ["1v1", "2v2"] as const;
export type Mode = (typeof MODES)[number];

export interface Lobby {
  game: string;
  loadouts: string[];
  takes_guests: boolean;
  takes_tokens: boolean;
}

export interface Standing {
  rating: number;
  wins: number;
  losses: number;
  draws: number;
}

export interface Player {
  id: string;
  name: string;
  is_guest: boolean;
  standings: Record<Mode, Standing>;
}

export interface Session {
  session: string;
  player: Player;
}

export interface Member {
  id: string;
  name: string;
  team: number;
  loadout: string | null;
  is_here: boolean;
}

export interface Me {
  tag: string;
  player: Player;
  loadout: string | null;
  party: { code: string; leader: string; members: Member[] } | null;
  queue: { mode: Mode; waited_s: number; window: number } | null;
  match: { id: string; ticket: string | null } | null;
  notice: string | null;
}

export interface LobbySeat {
  seat: number;
  team: number;
  player: string | null;
  name: string | null;
  rating_change: number | null;
}

export interface LobbyMatch {
  id: string;
  mode: Mode;
  is_rated: boolean;
  state: MatchState;
  game: string;
  created_unix_ms: number;
  frame_rate: number;
  spectator_delay_s: number;
  is_watchable: boolean;
  seats: LobbySeat[];
  result: MatchResult | null;
  reason: CancelReason | null;
  missing_seats: number[];
}

export interface LobbyMatches {
  matches: LobbyMatch[];
  next_cursor: string | null;
}

export interface Leaderboard {
  players: Player[];
}
