// The bodies of the routes that need a key, as `docs/api.md` gives them.

import type { CancelReason, MatchResult, MatchState } from "./result.ts";

export interface FleetStatus {
  problems: string[];
  centers: FleetMember[];
  battle_servers: BattleServer[];
  check_servers: FleetMember[];
  lost_servers: LostServer[];
  check_backlog: Backlog;
  long_checks: { match_id: string; game: string; running_ms: number }[];
  failed_rechecks: { match_id: string; error: string }[];
  webhook_backlog: Backlog;
  /** Each also has a line in `problems`. */
  damaged_records?: { table: string; id: string; error: string }[];
}

export interface FleetMember {
  id: string;
  version: string;
  host?: string;
  workers?: number;
  programs?: string[];
}

export interface BattleServer {
  id: string;
  version: string;
  host: string;
  region: string | null;
  state: "ready" | "draining" | "lapsed";
  rooms: number;
  capacity: number;
  spool_bytes: number;
  silent_ms: number;
}

export interface LostServer {
  role: "center" | "battle_server" | "check_server";
  id: string;
  host: string;
  region: string | null;
  silent_ms: number;
}

export interface Backlog {
  count: number;
  oldest_ms: number;
}

export interface Match {
  id: string;
  state: MatchState;
  game: string;
  created_unix_ms: number;
  netcode?: "lockstep" | "streamed" | "offline";
  deadline_unix_ms?: number;
  from?: { match: string; frame: number };
  ended_unix_ms?: number;
  frame_rate?: number;
  spectator_delay_s?: number;
  seats: (Seat & { forfeited?: boolean })[];
  metadata?: unknown;
  result?: MatchResult;
  proof?: Proof;
  rechecking?: boolean;
  recheck?: Recheck;
  reason?: CancelReason;
  missing_seats?: number[];
}

export interface Recheck {
  state: "waiting" | "running" | "failed";
  since_unix_ms: number;
  error?: string;
}

export interface Seat {
  seat: number;
  player: string;
  team: number;
  bot?: boolean;
  open?: boolean;
}

export interface Matches {
  matches: Match[];
  next_cursor: string | null;
}

export interface Proof {
  revision: number;
  result_json: string;
  replay_bytes: number;
  replay_sha256: string;
  build_sha256: string;
  public_key: string;
  signature: string;
}

export interface Revision {
  judged_unix_ms: number;
  result: MatchResult;
  proof: Proof;
}

export interface Report {
  netcode?: Match["netcode"];
  verify: "always" | "disputes" | "never";
  frame_rate: number;
  logged_frames: number;
  check_jobs: number;
  first_split_at: number | null;
  moves: { frame: number; cause: "drain" | "failover" | "resume" }[];
  closed_by: "claims" | "referee" | "end" | "interruption" | "upload" | "game" | null;
  server_failure?: string;
  seats: SeatReport[];
  earlier_players?: SeatReport[];
  events?: { id: string; frame: number }[];
  offline?: { wall_ms: number; played_ms: number; max_speed: number | null };
}

export interface SeatReport extends Seat {
  joined_at?: number;
  commands: Commands;
  round_trip_ms: { min: number; median: number; max: number } | null;
  disconnects: { frame: number; back_at: number | null }[];
  pauses: { frame: number; length_ms: number }[];
  asked_for_snapshot: boolean;
  forfeited_at: number | null;
  forfeit: "abandoned" | "surrendered" | "operator" | null;
  claims: { frame: number; hash: string; places: number[] }[];
  divergences: Divergence[];
  samples: Sample[];
}

export interface Commands {
  logged: number;
  late: number;
  worst_delay_ms: number;
  refused_over_budget: number;
  refused_too_large: number;
  refused_not_playing: number;
  refused_expired: number;
}

export interface Divergence {
  frame: number;
  found_by: "referee" | "majority";
  named_at: number | null;
  remedy: "snapshot" | "rerun" | null;
  repaired_at: number | null;
  compared_at: number | null;
  fields: { field: string; referee: string | null; client: string | null }[];
  no_fields: string | null;
}

export interface Sample {
  frame: number;
  round_trip_ms: number | null;
  late: number;
  refused: number;
}
