/** A match's result, in the shape that the HTTP API gives it. */
export interface MatchResult {
  readonly match_id: string;
  readonly game: string;
  readonly frames: number;
  readonly final_hash?: string | null;
  readonly outcome: "win" | "draw" | "loss" | "no_contest" | "inconclusive";
  /** Why it is no contest, or inconclusive. */
  readonly reason?: string | null;
  readonly winning_team?: number | null;
  readonly ended_by?: "game" | "forfeit" | "time_up" | "operator" | null;
  readonly basis: "resimulation" | "unanimous" | "majority" | "server" | "none";
  /** The game's own. */
  readonly summary?: unknown;
  readonly seats: readonly SeatResult[];
  /** For a fork: the match whose log it begins with, and the last frame of that. */
  readonly from?: { readonly match: string; readonly frame: number };
}

export interface SeatResult {
  readonly seat: number;
  readonly player?: string | null;
  readonly team: number;
  readonly place?: number | null;
  readonly sync?: string | null;
  readonly diverged_at?: number | null;
  readonly forfeited_at?: number | null;
  /** Every player who had it, if it was given to one after the start. The rest is of the last. */
  readonly holders?: readonly Holder[];
}

/** One player's time in a seat. */
export interface Holder {
  readonly player: string;
  readonly from_frame: number;
  readonly to_frame: number;
  readonly forfeited: boolean;
  readonly sync: string;
  readonly diverged_at?: number | null;
}

/** The type of each field. With a question mark it may be null or absent. */
type Shape<Value> = Record<keyof Value, `${"string" | "number" | "boolean"}${"" | "?"}`>;

const RESULT_SHAPE: Shape<Omit<MatchResult, "summary" | "seats" | "from">> = {
  match_id: "string",
  game: "string",
  frames: "number",
  final_hash: "string?",
  outcome: "string",
  reason: "string?",
  winning_team: "number?",
  ended_by: "string?",
  basis: "string",
};

const SEAT_SHAPE: Shape<Omit<SeatResult, "holders">> = {
  seat: "number",
  player: "string?",
  team: "number",
  place: "number?",
  sync: "string?",
  diverged_at: "number?",
  forfeited_at: "number?",
};

const HOLDER_SHAPE: Shape<Holder> = {
  player: "string",
  from_frame: "number",
  to_frame: "number",
  forfeited: "boolean",
  sync: "string",
  diverged_at: "number?",
};

/** Throws unless each field has its type, since anybody can write a replay. */
export function parseResult(json: string): MatchResult {
  const result = check(JSON.parse(json), RESULT_SHAPE);
  if (!Array.isArray(result.seats)) throw new TypeError("the result has no seats");
  if (result.from !== undefined) check(result.from, { match: "string", frame: "number" });
  for (const seat of result.seats) {
    const { holders = [] } = check(seat, SEAT_SHAPE);
    if (!Array.isArray(holders)) throw new TypeError("the result's holders are not a list");
    for (const holder of holders) check(holder, HOLDER_SHAPE);
  }
  return result as unknown as MatchResult;
}

function check(value: unknown, shape: Record<string, string>): Record<string, unknown> {
  const fields = Object(value) as Record<string, unknown>;
  for (const [name, type] of Object.entries(shape)) {
    const field = fields[name] ?? undefined;
    const fits = field === undefined ? type.endsWith("?") : type.startsWith(typeof field);
    if (!fits) throw new TypeError(`the result's ${name} is not a ${type.replace("?", "")}`);
  }
  return fields;
}
