import { Bearer, fetchJson, hasStatus, path } from "./http.ts";
import type {
  Leaderboard,
  Lobby,
  LobbyMatch,
  LobbyMatches,
  Me,
  Mode,
  Player,
  Session,
} from "./lobby-types.ts";

/** Null while the lobby is off. */
export async function fetchLobby(signal: AbortSignal): Promise<Lobby | null> {
  try {
    return await fetchJson<Lobby>("/v1/lobby", { signal });
  } catch (error) {
    if (hasStatus(error, 404)) return null;
    throw error;
  }
}

export type Credentials = { name: string } | { token: string };

export function createSession(body: Credentials): Promise<Session> {
  return fetchJson("/v1/lobby/sessions", { method: "POST", body });
}

/** The routes that need a session. */
export class LobbyApi extends Bearer {
  /** With a tag, the center waits a while for something to change. */
  me(unless: string | undefined, signal: AbortSignal): Promise<Me> {
    return this.json("/v1/lobby/me", { query: { unless }, signal });
  }

  change(body: { name?: string; loadout?: string; team?: number }): Promise<Me> {
    return this.json("/v1/lobby/me", { method: "PATCH", body });
  }

  createParty(): Promise<Me> {
    return this.json("/v1/lobby/party", { method: "POST" });
  }

  joinParty(code: string): Promise<Me> {
    return this.json("/v1/lobby/party/members", { method: "POST", body: { code } });
  }

  removeMember(id: string): Promise<Me> {
    return this.json(path`/v1/lobby/party/members/${id}`, { method: "DELETE" });
  }

  joinQueue(mode: Mode): Promise<Me> {
    return this.json("/v1/lobby/queue", { method: "PUT", body: { mode } });
  }

  leaveQueue(): Promise<Me> {
    return this.json("/v1/lobby/queue", { method: "DELETE" });
  }

  startMatch(mode: Mode): Promise<Me> {
    return this.json("/v1/lobby/matches", { method: "POST", body: { mode } });
  }

  giveUpMatch(): Promise<Me> {
    return this.json("/v1/lobby/me/match", { method: "DELETE" });
  }

  liveMatches(cursor: string | undefined, signal: AbortSignal): Promise<LobbyMatches> {
    return this.json("/v1/lobby/matches", { query: { cursor }, signal });
  }

  match(id: string, signal: AbortSignal): Promise<LobbyMatch> {
    return this.json(path`/v1/lobby/matches/${id}`, { signal });
  }

  replay(id: string, signal: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
    return this.bytes(path`/v1/lobby/matches/${id}/replay`, { signal });
  }

  spectate(id: string, signal: AbortSignal): Promise<{ ticket: string }> {
    return this.json(path`/v1/lobby/matches/${id}/spectators`, { method: "POST", signal });
  }

  player(id: string, signal: AbortSignal): Promise<Player> {
    return this.json(path`/v1/lobby/players/${id}`, { signal });
  }

  history(id: string, cursor: string | undefined, signal: AbortSignal): Promise<LobbyMatches> {
    return this.json(path`/v1/lobby/players/${id}/matches`, { query: { cursor }, signal });
  }

  leaderboard(mode: Mode, signal: AbortSignal): Promise<Leaderboard> {
    return this.json(path`/v1/lobby/leaderboards/${mode}`, { signal });
  }
}
