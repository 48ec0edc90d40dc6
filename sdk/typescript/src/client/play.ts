import { toHex } from "../bytes.ts";
import type { Frame } from "../game/frame.ts";
import { Log } from "../game/log.ts";
import type { Setup } from "../game/simulation.ts";
import type { Snapshot } from "../game/snapshot.ts";
import { Request, type RepairOrder, type Welcome } from "../generated/play_pb.ts";
import type { Connection } from "../link/connection.ts";
import type { FrameTag } from "../link/items.ts";
import { Camera, type View } from "../view.ts";
import { ConfirmedGame } from "./confirmed.ts";
import type { EventQueue } from "./events.ts";
import { FrameTags } from "./frame-tags.ts";
import type { Game, PlayOptions } from "./options.ts";
import type { Outbox } from "./outbox.ts";
import { Pacer, type Progress } from "./pacer.ts";
import { MAX_LEAD, Prediction } from "./prediction.ts";
import { Repair } from "./repair.ts";
import { report, Reporter } from "./reporter.ts";
import type { CatchUp, Ending } from "./status.ts";
import type { TaggedLog } from "./tail.ts";

/** What play shares with the session that it belongs to. */
export interface PlayContext<Picture> {
  readonly seat: number;
  readonly options: PlayOptions<Picture>;
  readonly outbox: Outbox;
  readonly events: EventQueue;
  readonly clock: () => number;
}

/** Any longer would feel worse than the odd wait for a frame. */
const DEFAULT_MAX_BUFFER_MS = 300;
const DEFAULT_HISTORY_BYTES = 16 * 1024 * 1024;
/** Well over the time in which a divergence is named, or that a failover takes back. */
const HISTORY_MS = 10_000;

/** The match as this client runs it: the log, the game, its repairs and its views. */
export class Play<Picture> {
  readonly pacer: Pacer;
  readonly #context: PlayContext<Picture>;
  readonly #name: string;
  readonly #log = new Log();
  readonly #tags = new FrameTags();
  readonly #reporter = new Reporter();
  readonly #game: ConfirmedGame;
  readonly #camera: Camera<Picture>;
  readonly #prediction: Prediction<Picture> | undefined;
  #repair: Repair | undefined;
  #serverInflates = false;
  /** The newest frame that a notice has named. */
  #announced = 0;
  /** A frame that is run again does not tell its events again. */
  #toldThrough = 0;
  /** Whether the confirmed game was drawn since frames last ran. If not, it needs no pictures. */
  #isWatched = false;

  constructor(game: Game, setup: Setup, context: PlayContext<Picture>) {
    const { picture, historyBytes, maxBufferMs } = context.options;
    this.#context = context;
    this.#name = game.game;
    this.#game = new ConfirmedGame(game.simulation, setup, historyBytes ?? DEFAULT_HISTORY_BYTES);
    this.#camera = new Camera(() => picture(game.simulation));
    this.#prediction = game.prediction && new Prediction(game.prediction, picture);
    this.pacer = new Pacer(1000 / setup.frameRate, maxBufferMs ?? DEFAULT_MAX_BUFFER_MS);
  }

  get frame(): number {
    return this.#game.frame;
  }

  get progress(): Progress {
    const held = this.#log.length;
    return { run: this.frame, held, newest: Math.max(held, this.#announced) };
  }

  get hash(): string {
    return toHex(this.#game.simulation.hash());
  }

  get hasEnded(): boolean {
    return this.#game.outcome !== undefined;
  }

  get ending(): Ending | undefined {
    const { frame, outcome } = this.#game;
    return outcome && { frame, outcome, hash: this.hash };
  }

  get isRepairing(): boolean {
    return this.#repair?.isDone === false;
  }

  get catchUp(): CatchUp | undefined {
    if (this.hasEnded) return undefined;
    return this.pacer.catchingUp?.progress(this.frame, this.progress.newest);
  }

  get predictionFault(): string | undefined {
    return this.#prediction?.fault;
  }

  /** What this client can hand to a server that the room has moved to. */
  get taggedLog(): TaggedLog | undefined {
    const tag = this.#tags.newest;
    return tag && { log: this.#log, tag };
  }

  /** The frame in which a command given now is expected. */
  get landingFrame(): number {
    const expected = Math.max(Math.floor(this.pacer.predicted.position), this.#log.length + 1);
    return Math.min(expected, this.frame + MAX_LEAD);
  }

  /** Aims the held input at the predicted frame, or without one at the first that it can get into. */
  sendInput(): void {
    const { outbox, clock } = this.#context;
    const held = this.#log.length;
    const isPredicting = this.#prediction !== undefined && this.predictionFault === undefined;
    outbox.addInput(clock(), held, Math.max(isPredicting ? this.landingFrame : 0, held + 1));
  }

  view(): View<Picture> {
    this.#isWatched = true;
    return this.#camera.view(this.frame, this.pacer.confirmed.fractionOf(this.frame));
  }

  predictedView(): View<Picture> {
    const { run, held, newest } = this.progress;
    if (held === 0 || run > held || newest - run >= MAX_LEAD || this.hasEnded) return this.view();
    const { seat, outbox } = this.#context;
    const input = { confirmed: this.#game, log: this.#log, seat, pending: outbox.pending };
    const goal = this.landingFrame;
    const fraction = this.pacer.predicted.fractionOf(goal);
    return this.#prediction?.view(input, goal, fraction) ?? this.view();
  }

  /** Tells a new connection that this client is loaded. */
  join(connection: Connection, welcome: Welcome, epoch: number): void {
    this.#tags.connected(epoch);
    this.pacer.restart(welcome.framePeriodUs / 1000);
    this.#reporter.welcomed(welcome);
    this.#repair?.disconnected();
    this.#serverInflates = welcome.inflates;
    const { startHash, setup } = this.#game;
    const value = { game: this.#name, startHash, framesHeld: this.#log.length, followsMoves: true };
    const assets = setup.assets?.length ?? 0;
    report(connection, { case: "loaded", value: { ...value, inflates: true, assets } });
  }

  announce(frame: number): void {
    this.#announced = frame;
  }

  /** A frame that comes in a pause was closed before it, and says nothing of the schedule. */
  addFrame(bytes: Uint8Array, now: number, isPaused: boolean): void {
    this.#context.outbox.logged(this.#log.push(bytes), this.pacer.buffer.periodMs);
    if (!isPaused) this.pacer.buffer.arrived(this.#log.length, now);
  }

  /** Call it for every packet, after adding its frames, which may be those of earlier tags. */
  addFrameTags(tags: readonly FrameTag[]): void {
    this.#tags.add(tags, this.#log.length);
  }

  /** Voids all after the frame from which a new server goes on. Gives the number of frames lost. */
  rewind(frame: number): number {
    const lost = this.#log.cutAfter(frame);
    this.#context.outbox.takeBack(lost);
    this.#tags.cutAfter(frame);
    if (this.frame > frame) this.#camera.forget();
    this.#game.rewind(frame);
    this.#reporter.moved(frame);
    this.pacer.rewind(frame);
    this.#repair = undefined;
    this.#announced = frame;
    this.#toldThrough = Math.min(this.#toldThrough, frame);
    return lost.length;
  }

  takeOrder(order: RepairOrder): void {
    if (this.#repair?.number !== order.number) {
      this.#repair = new Repair(order, this.#game);
      this.#context.events.push({ kind: "diverged", frame: order.divergedAt });
    }
    this.#repair.ordered(order);
    if (!order.hasSnapshot) this.#remedy(undefined);
  }

  takeSnapshot(snapshot: Snapshot): void {
    if (this.#repair?.isWaiting) {
      this.#remedy(snapshot);
    } else if (snapshot.frame > this.frame && !this.hasEnded) {
      this.#game.replace(snapshot);
      this.#camera.forget();
    }
  }

  /** Runs the frames that are due, or with `isUnattended` all that it holds. */
  run(budgetMs: number, roundTripMs: number, isUnattended: boolean): void {
    const { clock, events, outbox } = this.#context;
    const now = clock();
    const paced = this.pacer.advance(this.progress, roundTripMs + outbox.input.marginMs, now);
    const due = isUnattended ? this.#log.length : paced;
    while (this.frame < due && !this.hasEnded) {
      const frame = this.#log.frame(this.frame + 1);
      if (!frame) break;
      if (frame.number === due && this.#isWatched && !isUnattended) this.#camera.shoot(this.frame);
      this.#step(frame);
      if (clock() - now >= budgetMs) break;
    }
    this.#isWatched = false;
    this.pacer.ran(this.progress, due);
    if (this.#repair?.completes(this.#game)) events.push({ kind: "repaired", frame: this.frame });
  }

  /** Sends all that the server is owed about the game. */
  send(connection: Connection, now: number): void {
    // A claim from before the server heard of the repair does not count.
    if (this.#repair?.send(connection, this.#serverInflates))
      this.#reporter.forgetAfter(this.frame);
    if (this.isRepairing) return;
    this.#reporter.send(connection, this.#game, now);

    const { catchingUp } = this.pacer;
    if (!catchingUp || catchingUp.hasAsked || !this.#game.canSave || this.hasEnded) return;
    if (catchingUp.isSlow(this.progress.newest - this.frame, now)) {
      report(connection, { case: "request", value: Request.SNAPSHOT });
      catchingUp.hasAsked = true;
    }
  }

  #remedy(snapshot: Snapshot | undefined): void {
    if (!this.#repair?.isWaiting) return;
    this.#repair.remedy(this.#game, snapshot);
    this.#reporter.forgetAfter(0);
    this.#camera.forget();
  }

  #step(frame: Frame): void {
    this.#game.step(frame, this.progress.newest - HISTORY_MS / this.pacer.buffer.periodMs);
    this.#reporter.stepped(this.#game);
    if (frame.number <= this.#toldThrough) return;
    this.#toldThrough = frame.number;
    for (const event of frame.entries) {
      if (event.kind !== "command") this.#context.events.push({ kind: "log", event });
    }
  }
}
