import { toHex } from "../bytes.ts";
import type { Frame } from "../game/frame.ts";
import { Log } from "../game/log.ts";
import type { Setup } from "../game/simulation.ts";
import type { Snapshot } from "../game/snapshot.ts";
import { Request, type RepairOrder, type Welcome } from "../generated/play_pb.ts";
import type { Connection } from "../link/connection.ts";
import type { FrameTag } from "../link/items.ts";
import type { View } from "../view.ts";
import { ConfirmedGame } from "./confirmed.ts";
import { FrameTags } from "./frame-tags.ts";
import type { Game } from "./options.ts";
import { Play, type PlayContext } from "./play.ts";
import type { PredictionInput } from "./prediction.ts";
import { Repair } from "./repair.ts";
import { report, Reporter } from "./reporter.ts";
import type { Ending } from "./status.ts";
import type { TaggedLog } from "./tail.ts";

const DEFAULT_HISTORY_BYTES = 16 * 1024 * 1024;
/** Well over the time in which a divergence is named, or that a failover takes back. */
const HISTORY_MS = 10_000;

/** A lockstep match as this client runs it: the log, the game and its repairs. */
export class LockstepPlay<Picture> extends Play<Picture> {
  readonly hasState = true;
  readonly #log = new Log();
  readonly #tags = new FrameTags();
  readonly #reporter = new Reporter();
  readonly #game: ConfirmedGame;
  #repair: Repair | undefined;
  #serverInflates = false;
  /** A frame that is run again does not tell its events again. */
  #toldThrough = 0;
  /** Whether the confirmed game was drawn since frames last ran. If not, it needs no pictures. */
  #isWatched = false;

  constructor(game: Game, setup: Setup, context: PlayContext<Picture>) {
    super(game, setup, context);
    const { historyBytes = DEFAULT_HISTORY_BYTES } = context.options;
    this.#game = new ConfirmedGame(game.simulation, setup, historyBytes);
  }

  get frame(): number {
    return this.#game.frame;
  }

  get held(): number {
    return this.#log.length;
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

  /** What this client can hand to a server that the room has moved to. */
  get taggedLog(): TaggedLog | undefined {
    const tag = this.#tags.newest;
    return tag && { log: this.#log, tag };
  }

  view(): View<Picture> {
    this.#isWatched = true;
    return this.camera.view(this.frame, this.pacer.confirmed.fractionOf(this.frame));
  }

  join(connection: Connection, welcome: Welcome, epoch: number): void {
    this.#tags.connected(epoch);
    this.pacer.restart(welcome.framePeriodUs / 1000);
    this.#reporter.welcomed(welcome);
    this.#repair?.disconnected();
    this.#serverInflates = welcome.inflates;
    const { startHash, setup } = this.#game;
    const value = { game: this.name, startHash, framesHeld: this.#log.length, followsMoves: true };
    const assets = setup.assets?.length ?? 0;
    report(connection, { case: "loaded", value: { ...value, inflates: true, assets } });
  }

  receive(bytes: Uint8Array, now: number, isPaused: boolean): void {
    this.context.outbox.logged(this.#log.push(bytes), this.pacer.buffer.periodMs);
    if (!isPaused) this.pacer.buffer.arrived(this.#log.length, now);
  }

  /** Call it for every packet, after adding its frames, which may be those of earlier tags. */
  addFrameTags(tags: readonly FrameTag[]): void {
    this.#tags.add(tags, this.#log.length);
  }

  rewind(frame: number): number {
    const lost = this.#log.cutAfter(frame);
    this.context.outbox.takeBack(lost);
    this.#tags.cutAfter(frame);
    if (this.frame > frame) this.camera.forget();
    this.#game.rewind(frame);
    this.#reporter.moved(frame);
    this.pacer.rewind(frame);
    this.#repair = undefined;
    this.announced = frame;
    this.#toldThrough = Math.min(this.#toldThrough, frame);
    return lost.length;
  }

  takeOrder(order: RepairOrder): void {
    if (this.#repair?.number !== order.number) {
      this.#repair = new Repair(order, this.#game);
      this.context.events.push({ kind: "diverged", frame: order.divergedAt });
    }
    this.#repair.ordered(order);
    if (!order.hasSnapshot) this.#remedy(undefined);
  }

  takeSnapshot(snapshot: Snapshot): void {
    if (this.#repair?.isWaiting) {
      this.#remedy(snapshot);
    } else if (snapshot.frame > this.frame && !this.hasEnded) {
      this.#game.replace(snapshot);
      this.camera.forget();
    }
  }

  run(budgetMs: number, roundTripMs: number, isUnattended: boolean): void {
    const { clock, events, outbox } = this.context;
    const now = clock();
    const paced = this.pacer.advance(this.progress, roundTripMs + outbox.input.marginMs, now);
    const due = isUnattended ? this.#log.length : paced;
    while (this.frame < due && !this.hasEnded) {
      const frame = this.#log.frame(this.frame + 1);
      if (!frame) break;
      if (frame.number === due && this.#isWatched && !isUnattended) this.camera.shoot(this.frame);
      this.#step(frame);
      if (clock() - now >= budgetMs) break;
    }
    this.#isWatched = false;
    this.pacer.ran(this.progress, due);
    if (this.#repair?.completes(this.#game)) events.push({ kind: "repaired", frame: this.frame });
  }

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

  protected known(): Pick<PredictionInput, "confirmed" | "log"> {
    return { confirmed: this.#game, log: this.#log };
  }

  #remedy(snapshot: Snapshot | undefined): void {
    if (!this.#repair?.isWaiting) return;
    this.#repair.remedy(this.#game, snapshot);
    this.#reporter.forgetAfter(0);
    this.camera.forget();
  }

  #step(frame: Frame): void {
    this.#game.step(frame, this.progress.newest - HISTORY_MS / this.pacer.buffer.periodMs);
    this.#reporter.stepped(this.#game);
    if (frame.number <= this.#toldThrough) return;
    this.#toldThrough = frame.number;
    for (const event of frame.entries) {
      if (event.kind !== "command") this.context.events.push({ kind: "log", event });
    }
  }
}
