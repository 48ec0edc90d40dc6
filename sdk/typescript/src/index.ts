/**
 * The Tickwarden client for browsers: play a match with {@link Client}, read one with
 * {@link readReplay}, follow one with {@link Spectator}, and seek in either with {@link Timeline}.
 *
 * No protobuf type is exported, so the wire format can grow without changing this surface.
 */

export { TickwardenError, type ErrorCode } from "./error.ts";
export { readSpectatorTicket, readTicket, ticketKind } from "./ticket.ts";
export type { SpectatorTicket, Ticket } from "./ticket.ts";
export type { CenterOptions } from "./center.ts";
export type { View } from "./view.ts";

export { hashOf, Refusal } from "./game/simulation.ts";
export type { MatchSetup, Outcome, SeatSetup, Setup, Simulation } from "./game/simulation.ts";
export type { Command, Entry, EventCause, EventKind, Frame, LogEvent } from "./game/frame.ts";
export { Build } from "./game/build.ts";
export { fetchAssets, fetchBuild, fetchDrawing, type FetchBuildOptions } from "./game/download.ts";

export { Client } from "./client/client.ts";
export type { ClientOptions, Game, Socket, SocketConstructor } from "./client/options.ts";
export type { RunStore } from "./offline/run-store.ts";
export type { InputBudget } from "./client/budget.ts";
export type { ClientEvent, DeclineReason, RefusalReason } from "./client/events.ts";
export type { Audience, CatchUp, Ending, Lag, LinkStats, Pause, Status } from "./client/status.ts";
export type { Waiting } from "./client/status.ts";
export type { WaitCause } from "./link/route.ts";

export { readReplay } from "./watch/replay.ts";
export type { Divergence, Replay, ReplayHeader } from "./watch/replay.ts";
export { checkSignature, type Seal, type SignatureStatus } from "./watch/signature.ts";
export type { Holder, MatchResult, SeatResult } from "./watch/result.ts";
export { Timeline, type TimelineOptions } from "./watch/timeline.ts";
export { Spectator, type SpectatorOptions, type SpectatorStatus } from "./watch/spectator.ts";
