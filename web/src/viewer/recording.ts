// What the viewer shows: a file's frames, or those that a center has let a spectator have so far.

import {
  type Divergence,
  type Frame,
  type LogEvent,
  type MatchResult,
  type MatchSetup,
  type Replay,
  Spectator,
  readReplay,
  readSpectatorTicket,
} from "@tickwarden/client";

import { centersToAsk } from "../api/http.ts";
import { ShapeError, fields, list, optional } from "../skirmish/shape.ts";

export type Source = { kind: "replay"; bytes: Uint8Array } | { kind: "live"; ticket: string };

export interface Recording {
  readonly matchId: string;
  readonly game: string;
  readonly buildSha256: string | undefined;
  /** A spectator has none until the center has answered. */
  readonly setup: MatchSetup | undefined;
  readonly frames: readonly Frame[];
  readonly events: readonly LogEvent[];
  readonly divergences: readonly Divergence[];
  readonly result: MatchResult | undefined;
  /** By seat, as far as it knows them. */
  readonly names: readonly (string | undefined)[];
  /** Unless it is watched live. */
  readonly replay?: Replay;
  /** Only while watching live. */
  readonly spectator?: Spectator;
}

/** @throws If the source is no replay or no spectator's ticket, with a message to show. */
export function openRecording(source: Source): Recording {
  return source.kind === "live" ? live(source.ticket) : fromReplay(readReplay(source.bytes));
}

function fromReplay(replay: Replay): Recording {
  const { matchId, game, buildSha256, setup, players, metadata } = replay.header;
  const { frames, events, divergences, result } = replay;
  const names = lobbyNames(metadata) ?? players.map((player) => player || undefined);
  return { matchId, game, buildSha256, setup, frames, events, divergences, result, names, replay };
}

function live(ticket: string): Recording {
  const centers = centersToAsk(readSpectatorTicket(ticket).centers);
  const spectator = new Spectator(ticket, { centers });
  const { matchId, game, buildSha256 } = spectator.ticket;
  return {
    matchId,
    game,
    buildSha256,
    spectator,
    divergences: [],
    names: [],
    get setup() {
      return spectator.setup;
    },
    get frames() {
      return spectator.frames;
    },
    get events() {
      return spectator.events;
    },
    get result() {
      return spectator.result;
    },
  };
}

const text = (value: unknown): string | undefined =>
  typeof value === "string" ? value : undefined;
const metadataShape = fields({ lobby: optional(fields({ names: list(text, 64) })) });

/** Another matchmaker's metadata can be anything, or nothing. */
function lobbyNames(metadata: string): (string | undefined)[] | undefined {
  try {
    return metadataShape(JSON.parse(metadata)).lobby?.names;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof ShapeError) return undefined;
    throw error;
  }
}
