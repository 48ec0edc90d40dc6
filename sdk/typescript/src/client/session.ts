import { fromBinary } from "@bufbuild/protobuf";
import { toUtf8 } from "../bytes.ts";
import { asError, type TickwardenError } from "../error.ts";
import { setupFrom } from "../game/setup.ts";
import type { MatchSetup } from "../game/simulation.ts";
import { Dismissed_Reason, NoticeSchema, Request } from "../generated/play_pb.ts";
import type { Notice, Welcome } from "../generated/play_pb.ts";
import type { Connection, Delivery } from "../link/connection.ts";
import type { Diagnosis } from "../link/route.ts";
import { ServerLink, type Input, type Output } from "../link/server-link.ts";
import type { SeatKey } from "../ticket.ts";
import type { InputBudget } from "./budget.ts";
import { RoomStatus } from "./room-status.ts";
import { EventQueue } from "./events.ts";
import { Closing } from "./closing.ts";
import { closingError, dismissalError } from "./closing-errors.ts";
import { LockstepPlay } from "./lockstep-play.ts";
import { checkGame, DEFAULT_BUDGET_MS, type Game, type PlayOptions } from "./options.ts";
import { Outbox } from "./outbox.ts";
import type { Play, PlayContext } from "./play.ts";
import type { Report } from "./reporter.ts";
import { OpenRequests } from "./requests.ts";
import type { Audience, LinkStats, Pause, Status, Waiting } from "./status.ts";
import { Stay } from "./stay.ts";
import { StreamedPlay } from "./streamed-play.ts";
import { TailUpload } from "./tail.ts";

/** All that a session knows of the world beside its inputs. */
export interface Environment {
  /** In milliseconds. */
  readonly clock: () => number;
  readonly random: (length: number) => Uint8Array;
}

/** With no poll for this long nothing is being drawn, and frames run as they arrive. */
const UNATTENDED_AFTER_MS = 250;
/** A hidden tab wakes only with each packet, and has no display frame to keep. */
const UNATTENDED_BUDGET_MS = 25;
/** Covers a failover while the centers restart, even if a seat may be away only briefly. */
const MIN_RECONNECT_TIMEOUT_MS = 120_000;
/** A first connection that takes less is not worth a word to the player. */
const CONNECTING_QUIETLY_MS = 1000;
const MAX_CHAT_BYTES = 256;
const MAX_PROGRESS = 99;
const MAX_U32 = 0xffff_ffff;

/** A seat's course through a match. It does no I/O: inputs go in, and outputs are taken. */
export class Session<Picture> {
  readonly events = new EventQueue();
  readonly roomStatus = new RoomStatus(this.events);
  readonly #requests = new OpenRequests(this.events);
  readonly #context: PlayContext<Picture>;
  readonly #link: ServerLink;
  #lastStay: Stay | undefined;
  #lastTailUpload: TailUpload | undefined;
  /** When a server was last heard that this client could play on. */
  #servedAt: number;
  #setup: MatchSetup | undefined;
  #game: Game | undefined;
  #play: Play<Picture> | undefined;
  #progress = 0;
  #hasStarted = false;
  #wantsSurrender = false;
  #polledAt = -Infinity;
  #closed: Closing | undefined;
  #end: { error: TickwardenError | undefined } | undefined;

  constructor(key: SeatKey, server: string, options: PlayOptions<Picture>, world: Environment) {
    const { events } = this;
    const outbox = new Outbox(key.seat, events);
    this.#context = { seat: key.seat, options, outbox, events, clock: world.clock };
    this.#link = new ServerLink(key, server, world.random, world.clock());
    this.#servedAt = world.clock();
  }

  get setup(): MatchSetup | undefined {
    return this.#setup;
  }

  /** The setup, while the game waits for the assets that it names. */
  get setupWithoutAssets(): MatchSetup | undefined {
    return this.#setup?.assetSha256s.length && !this.#setup.assets ? this.#setup : undefined;
  }

  get play(): Play<Picture> | undefined {
    return this.#play;
  }

  get isStreamed(): boolean {
    return this.#lastStay?.welcome.isStreamed ?? false;
  }

  get isOver(): boolean {
    return this.#end !== undefined;
  }

  get error(): TickwardenError | undefined {
    return this.#end?.error;
  }

  get paused(): Pause | undefined {
    return this.roomStatus.pause(this.#now);
  }

  get inputBudget(): InputBudget | undefined {
    return this.#context.outbox.inputBudget;
  }

  get status(): Status {
    if (this.#end) return this.#end.error ? "failed" : "finished";
    if (!this.#lastStay) return "connecting";
    if (!this.#closed && this.#stay?.stage !== "started") {
      return this.#stay && !this.#hasStarted ? "loading" : "reconnecting";
    }
    if (this.#isCutOffFromLastFrames) return "reconnecting";
    if (this.#lockstep?.isRepairing) return "repairing";
    if (this.#play?.hasEnded) return "ending";
    if (this.#play?.catchUp) return "catchingUp";
    if (!this.#hasStarted || !this.#play?.hasState) return "loading";
    return this.paused ? "paused" : "playing";
  }

  get waiting(): Waiting | undefined {
    const [status, now] = [this.status, this.#now];
    const elapsedMs = now - this.#servedAt;
    const isWaiting =
      status === "reconnecting" ||
      (status === "connecting" && elapsedMs >= CONNECTING_QUIETLY_MS) ||
      (status === "ending" && !this.#stay && !this.#link.isEnded);
    if (!isWaiting) return undefined;
    const { cause, givesUpAt = this.#givesUpAt } = this.#diagnose();
    return { cause, elapsedMs, givesUpInMs: Math.max(givesUpAt - now, 0) };
  }

  get linkStats(): LinkStats {
    const { run = 0, held = 0 } = this.#play?.progress ?? {};
    return {
      roundTripMs: this.#lastStay?.connection.roundTripMs,
      jitterMs: this.#play?.pacer.buffer.jitterMs ?? 0,
      bufferMs: this.#play?.pacer.buffer.bufferMs ?? 0,
      bufferedFrames: Math.max(held - run, 0),
      bytesSent: this.#link.bytesSent,
      bytesReceived: this.#link.bytesReceived,
    };
  }

  reportProgress(percent: number): void {
    this.#progress = percent > 0 ? Math.min(Math.floor(percent), MAX_PROGRESS) : 0;
  }

  ready(game: Game): void {
    checkGame(game, this.#game);
    this.#game = game;
    this.#guard(() => this.#load());
  }

  takeAssets(setup: MatchSetup): void {
    this.#setup = setup;
    this.#guard(() => this.#load());
  }

  setInput(input: Uint8Array): void {
    this.#context.outbox.setInput(input);
  }

  send(payload: Uint8Array, lifetimeMs?: number): number {
    const { outbox } = this.#context;
    if (this.#end) return outbox.add(payload, undefined);
    const { held = 0, newest = 0 } = this.#play?.progress ?? {};
    const frames = (lifetimeMs ?? 0) / (this.#play?.pacer.buffer.periodMs ?? Infinity);
    const deadline = Math.min(Math.max(newest + (Math.floor(frames) || 0), 1), MAX_U32);
    return outbox.add(payload, {
      framesHeld: held,
      lastFrame: lifetimeMs === undefined ? 0 : deadline,
      expectedIn: this.#play?.landingFrame ?? 0,
    });
  }

  request(what: "pause" | "resume"): void {
    this.#ask({ case: "request", value: what === "pause" ? Request.PAUSE : Request.RESUME });
  }

  surrender(): void {
    if (this.#end) this.events.push({ kind: "declined", reason: "notPlaying" });
    this.#wantsSurrender = true;
  }

  chat(audience: Audience, text: string): void {
    if (toUtf8(text).length > MAX_CHAT_BYTES) {
      this.events.push({ kind: "declined", reason: "chatMalformed" });
    } else {
      this.#ask({ case: "chat", value: { text, isForTeam: audience === "team" } });
    }
  }

  close(): void {
    if (this.#wantsSurrender && !this.#end) {
      this.events.push({ kind: "declined", reason: "unanswered" });
    }
    this.#finish(undefined);
  }

  fail(error: TickwardenError): void {
    this.#finish(error);
  }

  /** Runs the frames that are due, for an application that draws them. */
  poll(): void {
    this.#run(this.#context.options.timeBudgetMs ?? DEFAULT_BUDGET_MS, false);
    this.#polledAt = this.#now;
  }

  /** Runs the frames that have arrived, unless an application is polling. */
  runUnattended(): void {
    if (this.#now - this.#polledAt >= UNATTENDED_AFTER_MS) this.#run(UNATTENDED_BUDGET_MS, true);
  }

  handle(input: Input): void {
    if (this.#end) return;
    try {
      const delivery = this.#link.handle(input, this.#now);
      if (delivery) this.#deliver(delivery);
    } catch (cause) {
      this.fail(asError(cause, "protocol", "The server broke the protocol"));
    }
  }

  /** Does what the time calls for, and gives all that the network is to do. */
  takeOutputs(): Output[] {
    this.#guard(() => {
      this.#tailUpload?.send();
      if (this.#stay) this.#report(this.#stay);
      const lost = this.#link.tick(this.#now);
      if (this.#closed) this.#windDown(this.#closed, lost !== undefined);
      else if (lost) this.#finish(lost.code === "over" && this.#hasPlayedOut ? undefined : lost);
    });
    return this.#link.takeOutputs();
  }

  get #now(): number {
    return this.#context.clock();
  }

  get #lockstep(): LockstepPlay<Picture> | undefined {
    return this.#play instanceof LockstepPlay ? this.#play : undefined;
  }

  /** The present connection's, if there is one and it has been welcomed. */
  get #stay(): Stay | undefined {
    return this.#lastStay?.connection === this.#link.connection ? this.#lastStay : undefined;
  }

  /** The present connection's, from its `TailWanted` until its welcome. */
  get #tailUpload(): TailUpload | undefined {
    const upload = this.#lastTailUpload;
    return upload?.connection === this.#link.connection ? upload : undefined;
  }

  /** The room has closed, and the server was lost before it had sent all the frames. */
  get #isCutOffFromLastFrames(): boolean {
    if (!this.#closed || this.#stay || this.#link.isEnded) return false;
    return this.#closed.lacksFrames(this.#play);
  }

  get #givesUpAt(): number {
    const link = this.#link;
    return this.#closed?.givesUpAt(link, this.#stay !== undefined, this.#now) ?? link.givesUpAt;
  }

  get #hasPlayedOut(): boolean {
    return this.#wantsSurrender || this.#play?.hasEnded === true;
  }

  #diagnose(): Diagnosis {
    if (!this.#link.isServerLost(this.#now)) {
      if (this.#tailUpload) return { cause: "otherPlayers" };
      if (this.#stay?.move) return { cause: "newServer" };
    }
    return this.#link.diagnose(this.#now);
  }

  /** Runs what calls the game, and turns a failure into the session's end. */
  #guard(action: () => void): void {
    if (this.#end) return;
    try {
      action();
    } catch (cause) {
      this.fail(asError(cause, "game", "The game failed"));
    }
  }

  #finish(error: TickwardenError | undefined): void {
    this.#end ??= { error };
    this.#requests.giveUp();
    this.#link.end(this.#now);
  }

  #run(budgetMs: number, isUnattended: boolean): void {
    this.#guard(() => this.#play?.run(budgetMs, this.linkStats.roundTripMs ?? 0, isUnattended));
    const isPlaying = this.#stay?.stage === "started" && !this.#closed;
    // In a pause no frame would confirm an input, and they would pile up.
    if (isPlaying && !this.paused && !this.#end && !this.#hasPlayedOut) this.#play?.sendInput();
  }

  #ask(request: Report): void {
    if (this.#stay) this.#requests.add(request);
    else this.events.push({ kind: "declined", reason: "notPlaying" });
  }

  #deliver({ control, play, frameTags, isGoodbye }: Delivery): void {
    const { connection } = this.#link;
    // Notices go first, so that a refusal is heard with its reason before the log goes past it.
    for (const message of control) {
      if (!connection || connection !== this.#link.connection) return;
      this.#heed(fromBinary(NoticeSchema, message).kind, connection);
    }
    if (connection !== this.#link.connection) return;
    const isPaused = this.paused !== undefined;
    for (const frame of play) this.#loaded("a frame").receive(frame, this.#now, isPaused);
    const stage = this.#stay?.stage;
    if (stage === "loaded" || stage === "started") this.#lockstep?.addFrameTags(frameTags);
    if (stage === "started" || (stage && (!this.#hasStarted || this.#closed))) {
      this.#servedAt = this.#now;
    }
    if (play.length > 0) this.#closed?.noteFrames(this.#now);
    if (isGoodbye) this.#link.hangUp(this.#now);
  }

  #heed(notice: Notice["kind"], connection: Connection): void {
    switch (notice.case) {
      case "welcome":
        this.#welcome(notice.value, connection);
        break;
      case "tailWanted":
        if (this.#stay || this.#tailUpload) break;
        this.#lastTailUpload = new TailUpload(
          connection,
          notice.value.afterFrame,
          this.#lockstep?.taggedLog,
        );
        break;
      case "checkIn":
        this.#link.checkIn(notice.value);
        break;
      case "started":
        this.#loaded("the start").announce(notice.value.lastFrame);
        if (this.#stay) this.#stay.stage = "started";
        this.#context.outbox.started();
        if (!this.#hasStarted) this.events.push({ kind: "started" });
        this.#hasStarted = true;
        break;
      case "refused":
        this.#context.outbox.refused(notice.value);
        break;
      case "answer":
        this.#requests.answered(notice.value);
        break;
      case "repair":
        this.#loaded("a repair order");
        this.#guard(() => this.#lockstep?.takeOrder(notice.value));
        break;
      case "snapshot": {
        this.#loaded("a snapshot");
        const snapshot = this.#stay?.snapshots.add(notice.value);
        if (snapshot) this.#guard(() => this.#lockstep?.takeSnapshot(snapshot));
        break;
      }
      case "closed": {
        this.#closed = new Closing(notice.value, this.#now, this.#closed);
        const error = closingError(notice.value);
        if (error) this.fail(error);
        break;
      }
      case "dismissed":
        if (notice.value.reason !== Dismissed_Reason.MOVED)
          this.#finish(dismissalError(notice.value));
        else this.#link.moveOn(notice.value.route, this.#now);
        break;
      case "pauses":
        this.roomStatus.apply(notice, this.#now);
        this.#play?.pacer.buffer.restart();
        this.#updateReconnectTimeout();
        break;
      case undefined:
        break;
      default:
        this.roomStatus.apply(notice, this.#now);
    }
  }

  /** Play, for something that may come only once this connection has heard that it is loaded. */
  #loaded(what: string): Play<Picture> {
    if (this.#play && this.#stay && this.#stay.stage !== "welcomed") return this.#play;
    throw new RangeError(`it sent ${what} before the client had loaded`);
  }

  #welcome(welcome: Welcome, connection: Connection): void {
    if (this.#stay) throw new RangeError("it sent a second welcome");
    const stay = new Stay(connection, welcome, this.#lastStay);
    const { move } = stay;
    this.#setup ??= setupFrom(welcome.setup);
    this.#lastTailUpload = undefined;
    this.#lastStay = stay;
    this.#link.arrived(stay.epoch);
    this.#context.outbox.welcomed(welcome, this.#setup.frameRate);
    this.#requests.welcomed(welcome.nextRequest);
    this.roomStatus.welcomed(this.#setup.seats.length, welcome.abandonAfterS);
    this.#updateReconnectTimeout();
    this.#guard(() => {
      if (move) {
        this.#closed = undefined;
        this.events.push({ kind: "moved", framesLost: this.#play?.rewind(move.frame) ?? 0 });
      }
      this.#load();
    });
  }

  /** Goes on once there are a game, a welcome and any assets, whichever came last. */
  #load(): void {
    if (!this.#game || !this.#setup || this.setupWithoutAssets) return;
    const Kind = this.isStreamed ? StreamedPlay : LockstepPlay;
    this.#play ??= new Kind(this.#game, this.#setup, this.#context);
    const stay = this.#stay;
    if (!stay) return;
    this.#play.join(stay.connection, stay.welcome, stay.epoch);
    stay.stage = "loaded";
  }

  /** The link keeps trying for as long as the seat could be held. */
  #updateReconnectTimeout(): void {
    const { seatHeldMs = 0, pauseBudgetsMs } = this.roomStatus;
    const heldMs = pauseBudgetsMs.reduce((sum, budget) => sum + budget, seatHeldMs);
    this.#link.timeoutMs = Math.max(heldMs, MIN_RECONNECT_TIMEOUT_MS);
  }

  #report(stay: Stay): void {
    const { connection, stage } = stay;
    stay.sendProgress(this.#progress);
    this.#requests.send(connection, this.#hasStarted && stage !== "started");
    // A new server is owed the last hashes and any claim as soon as it has `Loaded`.
    if (stage === "loaded" && stay.move && this.#hasStarted)
      this.#play?.send(connection, this.#now);
    if (stage !== "started") return;
    stay.sendCommands(this.#context.outbox);
    this.#play?.send(connection, this.#now);
    if (this.#wantsSurrender) stay.sendSurrender();
  }

  /** After a closing, the link ends when it has no more to bring, and then play runs out. */
  #windDown(closing: Closing, isLost: boolean): void {
    const play = this.#play;
    const isWaiting = !isLost && !this.#link.isEnded && this.#now < this.#givesUpAt;
    if (isWaiting && !closing.isComplete(play)) return;
    this.#link.end(this.#now);
    const hasRunOut = !play || play.hasEnded || play.progress.run >= play.progress.held;
    if (hasRunOut) this.#finish(closing.error(play));
  }
}
