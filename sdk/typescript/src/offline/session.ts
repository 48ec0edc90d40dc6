import { equalBytes } from "@noble/ciphers/utils.js";
import type { InputBudget } from "../client/budget.ts";
import { EventQueue } from "../client/events.ts";
import { checkGame, DEFAULT_BUDGET_MS, type Game, type PlayOptions } from "../client/options.ts";
import { Outbox } from "../client/outbox.ts";
import type { PlayContext } from "../client/play.ts";
import { RoomStatus } from "../client/room-status.ts";
import type { Audience, LinkStats, Pause, Status, Waiting } from "../client/status.ts";
import { asError, TickwardenError } from "../error.ts";
import { setupFrom } from "../game/setup.ts";
import type { MatchSetup } from "../game/simulation.ts";
import type { OfflineRun } from "../generated/play_pb.ts";
import type { Ticket } from "../ticket.ts";
import { OfflinePlay } from "./play.ts";
import { RunLog } from "./run-log.ts";

/** After a longer gap between polls, as when the tab is hidden, the run goes on where it was. */
const LONGEST_GAP_MS = 250;
/** A client that `serve --dev` made the match for may have any version. */
const DEV_VERSION = "@dev-";

/** An offline run's course, with the calls of a seat in a room. It does no I/O. */
export class OfflineSession<Picture> {
  readonly events = new EventQueue();
  readonly roomStatus = new RoomStatus(this.events);
  readonly linkStats: LinkStats = {
    roundTripMs: undefined,
    jitterMs: 0,
    bufferMs: 0,
    bufferedFrames: 0,
    bytesSent: 0,
    bytesReceived: 0,
  };
  readonly frames: RunLog;
  setup: MatchSetup;
  play: OfflinePlay<Picture> | undefined;
  speed = 1;
  hasSurrendered = false;
  /** Set while its log cannot be uploaded. */
  waiting: Waiting | undefined;
  readonly #ticket: Ticket;
  readonly #run: OfflineRun;
  readonly #context: PlayContext<Picture>;
  #game: Game | undefined;
  #polledAt: number | undefined;
  #inputs = 0;
  #isPaused = false;
  #end: { error: TickwardenError | undefined } | undefined;

  constructor(ticket: Ticket, run: OfflineRun, options: PlayOptions<Picture>, clock: () => number) {
    const [{ events }, { seat }, { maxFrames = 0, input } = {}] = [this, ticket, run.rules];
    if (!input || !run.setup)
      throw new TickwardenError("ticket", "The ticket's run is incomplete.");
    const outbox = new Outbox(seat, events);
    this.setup = setupFrom(run.setup);
    this.frames = new RunLog({ seat, frameRate: this.setup.frameRate, maxFrames, input }, outbox);
    this.#ticket = ticket;
    this.#run = run;
    this.#context = { seat, options, outbox, events, clock };
  }

  get setupWithoutAssets(): MatchSetup | undefined {
    return this.setup.assetSha256s.length > 0 && !this.setup.assets ? this.setup : undefined;
  }

  get isOver(): boolean {
    return this.#end !== undefined;
  }

  get error(): TickwardenError | undefined {
    return this.#end?.error;
  }

  get status(): Status {
    if (this.#end) return this.#end.error ? "failed" : "finished";
    if (!this.play) return "loading";
    if (this.play.catchUp) return "catchingUp";
    const { isTimeUp, log } = this.frames;
    if (this.play.game.outcome || isTimeUp || (this.hasSurrendered && log.length > 0))
      return "ending";
    return this.#isPaused ? "paused" : "playing";
  }

  get paused(): Pause | undefined {
    return this.#isPaused ? { seat: this.#ticket.seat, resumesInMs: Infinity } : undefined;
  }

  get inputBudget(): InputBudget | undefined {
    return this.#context.outbox.inputBudget;
  }

  reportProgress(): void {
    // Nobody waits for this client.
  }

  ready(game: Game): void {
    checkGame(game, this.#game);
    this.#game = game;
    this.#guard(() => this.#load());
  }

  takeAssets(setup: MatchSetup): void {
    this.setup = setup;
    this.#guard(() => this.#load());
  }

  setInput(input: Uint8Array): void {
    this.#context.outbox.setInput(input);
  }

  send(payload: Uint8Array, lifetimeMs?: number): number {
    const held = this.frames.log.length;
    const frames = Math.floor(((lifetimeMs ?? 0) * this.setup.frameRate) / 1000) || 0;
    const lastFrame = lifetimeMs === undefined ? 0 : Math.max(held + frames, 1);
    const timing = { framesHeld: held, lastFrame, expectedIn: held + 1 };
    return this.#context.outbox.add(
      payload,
      this.#end || this.status === "ending" ? undefined : timing,
    );
  }

  request(what: "pause" | "resume"): void {
    this.#isPaused = what === "pause";
  }

  surrender(): void {
    this.hasSurrendered = true;
  }

  chat(audience: Audience, text: string): void {
    this.events.push({ kind: "chat", seat: this.#ticket.seat, audience, text });
  }

  close(): void {
    this.#end ??= { error: undefined };
  }

  fail(error: TickwardenError): void {
    this.#end ??= { error };
  }

  poll(): void {
    const { clock, options, outbox } = this.#context;
    const [now, held] = [clock(), this.frames.log.length];
    const elapsedMs = Math.min(now - (this.#polledAt ?? now), LONGEST_GAP_MS);
    this.#polledAt = now;
    if (!this.play || this.status === "ending") return;
    // No interval keeps a new input back, since it costs no packet.
    if (!this.#isPaused) outbox.addInput((this.#inputs += 1000), held, held + 1);
    const bound = this.#run.rules?.offline?.maxSpeed ?? 0;
    const speed = this.#isPaused ? 0 : Math.min(this.speed, bound > 0 ? bound : Infinity);
    const frames = speed === Infinity ? speed : (speed * elapsedMs * this.setup.frameRate) / 1000;
    // A log needs a frame, even if the player has surrendered before the first.
    const deadline = now + (options.timeBudgetMs ?? DEFAULT_BUDGET_MS);
    this.#guard(() => this.play?.run(this.hasSurrendered ? 1 : frames, deadline));
  }

  #load(): void {
    if (!this.#game || this.setupWithoutAssets) return;
    const { game } = this.#ticket;
    const isSameGame = game.includes(DEV_VERSION)
      ? game.split("@")[0] === this.#game.game.split("@")[0]
      : game === this.#game.game;
    const play = isSameGame
      ? new OfflinePlay(this.#game, this.setup, this.frames, this.#context)
      : undefined;
    const { startHash } = this.#run;
    if (!play || (startHash.length > 0 && !equalBytes(startHash, play.game.startHash))) {
      throw new TickwardenError(
        "outdated",
        `This client's game is not the match's, which is ${game}.`,
      );
    }
    this.play = play;
    this.events.push({ kind: "started" });
  }

  #guard(action: () => void): void {
    if (this.#end) return;
    try {
      action();
    } catch (cause) {
      this.fail(asError(cause, "game", "The game failed"));
    }
  }
}
