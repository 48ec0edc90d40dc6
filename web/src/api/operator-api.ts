import { Bearer, type Call, path } from "./http.ts";
import type { FleetStatus, Match, Matches, Report, Revision } from "./operator-types.ts";

/** The routes that the console uses, with the API key or the read-only key. */
export class OperatorApi extends Bearer {
  status(signal?: AbortSignal): Promise<FleetStatus> {
    return this.json("/v1/status", { signal });
  }

  matches(query: Call["query"], signal: AbortSignal): Promise<Matches> {
    return this.json("/v1/matches", { query, signal });
  }

  match(id: string, signal: AbortSignal): Promise<Match> {
    return this.json(path`/v1/matches/${id}`, { signal });
  }

  report(id: string, signal: AbortSignal): Promise<Report> {
    return this.json(path`/v1/matches/${id}/report`, { signal });
  }

  revisions(id: string, signal: AbortSignal): Promise<{ revisions: Revision[] }> {
    return this.json(path`/v1/matches/${id}/revisions`, { signal });
  }

  recheck(id: string): Promise<Match> {
    return this.json(path`/v1/matches/${id}/recheck`, { method: "POST" });
  }

  /** Stops a running match, or gives a suspended one a room. */
  change(id: string, action: "suspend" | "resume"): Promise<Match> {
    return this.json(path`/v1/matches/${id}/${action}`, { method: "POST" });
  }

  spectate(id: string, signal: AbortSignal): Promise<{ ticket: string }> {
    return this.json(path`/v1/matches/${id}/spectators`, { method: "POST", signal });
  }

  replay(id: string, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
    return this.bytes(path`/v1/matches/${id}/replay`, { signal });
  }
}
