import { Bearer, type Call, path, readJson } from "./http.ts";
import type * as Api from "./types.ts";

/** A center that takes longer over its status is not well, whatever it said last. */
const STATUS_WITHIN_MS = 4000;

/** The routes that the console uses, with the API key or the read-only key. */
export class OperatorApi extends Bearer {
  status(signal?: AbortSignal): Promise<Api.FleetStatus> {
    return this.json("/v1/status", { signal, withinMs: STATUS_WITHIN_MS });
  }

  matches(query: Call["query"], signal: AbortSignal): Promise<Api.Matches> {
    return this.json("/v1/matches", { query, signal });
  }

  async match(id: string, signal: AbortSignal): Promise<Api.Match> {
    return readJson(await this.matchJson(id, signal)) as Api.Match;
  }

  /** As the center wrote it, since a studio's own JSON in it may have numbers that ours cannot hold. */
  matchJson(id: string, signal: AbortSignal): Promise<string> {
    return this.text(path`/v1/matches/${id}`, { signal });
  }

  report(id: string, signal: AbortSignal): Promise<Api.Report> {
    return this.json(path`/v1/matches/${id}/report`, { signal });
  }

  revisions(id: string, signal: AbortSignal): Promise<Api.Revisions> {
    return this.json(path`/v1/matches/${id}/revisions`, { signal });
  }

  recheck(id: string): Promise<Api.Match> {
    return this.json(path`/v1/matches/${id}/recheck`, { method: "POST" });
  }

  /** Stops a running match, or gives a suspended one a room. */
  change(id: string, action: "suspend" | "resume"): Promise<Api.Match> {
    return this.json(path`/v1/matches/${id}/${action}`, { method: "POST" });
  }

  spectate(id: string, signal: AbortSignal): Promise<Api.SpectatorView> {
    return this.json(path`/v1/matches/${id}/spectators`, { method: "POST", signal });
  }

  replay(id: string, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
    return this.bytes(path`/v1/matches/${id}/replay`, { signal });
  }

  players(name: string, cursor: string | undefined, signal: AbortSignal): Promise<Api.Players> {
    return this.json("/v1/players", { query: { name, cursor }, signal });
  }

  player(id: string, signal: AbortSignal): Promise<Api.PlayerFile> {
    return this.json(path`/v1/players/${id}`, { signal });
  }

  rename(id: string, name: string): Promise<void> {
    return this.done(path`/v1/players/${id}`, { method: "PATCH", body: { name } });
  }

  exportPage(id: string, cursor: string | undefined): Promise<Api.Export> {
    return this.json(path`/v1/players/${id}/export`, { query: { cursor } });
  }

  revokeSessions(id: string): Promise<void> {
    return this.done(path`/v1/players/${id}/sessions`, { method: "DELETE" });
  }

  deletePlayer(id: string): Promise<void> {
    return this.done(path`/v1/players/${id}`, { method: "DELETE" });
  }

  impose(id: string, kind: Api.Sanction["kind"], body: Api.SanctionRequest): Promise<void> {
    return this.done(path`/v1/players/${id}/${kind}`, { method: "PUT", body });
  }

  lift(id: string, kind: Api.Sanction["kind"]): Promise<void> {
    return this.done(path`/v1/players/${id}/${kind}`, { method: "DELETE" });
  }

  sanctioned(cursor: string | undefined, signal: AbortSignal): Promise<Api.SanctionedPlayers> {
    return this.json("/v1/sanctions", { query: { cursor }, signal });
  }

  reports(
    query: { closed: boolean; cursor?: string },
    signal: AbortSignal,
  ): Promise<Api.PlayerReports> {
    return this.json("/v1/player-reports", { query, signal });
  }

  closeReport(id: string, note: string): Promise<void> {
    return this.done(path`/v1/player-reports/${id}/close`, { method: "POST", body: { note } });
  }

  disbandGuild(id: string): Promise<void> {
    return this.done(path`/v1/guilds/${id}`, { method: "DELETE" });
  }
}
