import { toHex } from "../bytes.ts";
import { asError } from "../error.ts";
import { start } from "../game/calls.ts";
import type { Outcome, Setup, Simulation } from "../game/simulation.ts";
import type { Welcome } from "../generated/play_pb.ts";
import type { Connection } from "../link/connection.ts";
import type { View } from "../view.ts";
import type { Game } from "./options.ts";
import { Play, type PlayContext } from "./play.ts";
import type { PredictionInput } from "./prediction.ts";
import { RAN_EVERY_MS, report } from "./reporter.ts";
import type { Ending } from "./status.ts";
import { ViewBuffer, type HeldView } from "./view-buffer.ts";

/** A view that comes after a longer gap is not blended in. */
const MAX_BLEND_MS = 1000;

/** A streamed match as this client runs it: its game only loads the views that the server sends. */
export class StreamedPlay<Picture> extends Play<Picture> {
  readonly #simulation: Simulation;
  readonly #setup: Setup;
  readonly #views = new ViewBuffer();
  #frame = 0;
  /** The frame of the view that the game had before. After a cut it is `#frame`. */
  #previous = 0;
  #outcome: Outcome | undefined;
  #hasState = false;
  /** Whether the next view is due at once, since it does not follow from the game's. */
  #isCut = true;
  /** Whether the game was drawn since the last run. If not, it needs no pictures. */
  #isWatched = false;
  #arrivals = 0;
  #reportedAt = -Infinity;

  constructor(game: Game, setup: Setup, context: PlayContext<Picture>) {
    super(game, setup, context);
    [this.#simulation, this.#setup] = [game.simulation, setup];
    // A game need not be able to play the setup that a seat is told. It only takes its assets.
    if (setup.assets?.length) start(game.simulation, setup);
  }

  get frame(): number {
    return this.#frame;
  }

  get held(): number {
    return this.#views.newest?.frame ?? this.#frame;
  }

  get hasState(): boolean {
    return this.#hasState;
  }

  get hash(): string | undefined {
    return this.#hasState ? toHex(this.#simulation.hash()) : undefined;
  }

  get hasEnded(): boolean {
    return this.#outcome !== undefined;
  }

  get ending(): Ending | undefined {
    return this.#outcome && { frame: this.#frame, outcome: this.#outcome, hash: this.hash ?? "" };
  }

  view(): View<Picture> | undefined {
    if (!this.#hasState) return undefined;
    this.#isWatched = true;
    const fraction = this.pacer.confirmed.fractionOf(this.#frame, this.#span);
    return this.camera.view(this.#frame, fraction, this.#span);
  }

  join(connection: Connection, welcome: Welcome): void {
    this.#views.connected();
    this.pacer.restart(welcome.framePeriodUs / 1000);
    const [assets, awaitsCommand] = [this.#setup.assets?.length, this.context.outbox.firstAwaited];
    const value = { game: this.name, followsMoves: true, assets, awaitsCommand };
    report(connection, { case: "loaded", value });
  }

  receive(message: Uint8Array, now: number, isPaused: boolean): void {
    const receipt = this.#views.add(message);
    if (!receipt) return;
    this.#arrivals += 1;
    this.context.outbox.confirmed(receipt, this.pacer.buffer.periodMs);
    if (!isPaused) this.pacer.buffer.arrived(this.held, now);
  }

  /** The game keeps its state until the new server's first view replaces that. */
  rewind(frame: number): number {
    const lost = Math.max(this.held - frame, 0);
    if (this.#frame > frame) [this.#frame, this.#outcome] = [frame, undefined];
    [this.#previous, this.#isCut, this.announced] = [this.#frame, true, frame];
    this.context.outbox.takeBackUnlogged();
    this.#views.clear();
    this.pacer.rewind(frame);
    return lost;
  }

  run(_budgetMs: number, roundTripMs: number, isUnattended: boolean): void {
    const { clock, outbox } = this.context;
    if (this.#isCut) this.#showThrough(0);
    // A view that follows a gap is shown from the gap's start, so the playhead is not there yet.
    const progress = { ...this.progress, run: this.#frame + 1 - this.#span };
    const paced = this.pacer.advance(progress, roundTripMs + outbox.input.marginMs, clock());
    const due = isUnattended ? this.held : paced;
    if (due > this.#frame) this.#showThrough(due);
    this.#isWatched = false;
    this.pacer.ran(this.progress, due);
  }

  send(connection: Connection, now: number): void {
    if (this.hasEnded || now - this.#reportedAt < RAN_EVERY_MS) return;
    report(connection, { case: "ran", value: this.#frame });
    this.#reportedAt = now;
  }

  protected known(): Pick<PredictionInput, "confirmed" | "log"> | undefined {
    const view = this.#views.newest;
    if (!view || this.#isCut) return undefined;
    const { frame } = view;
    const confirmed = { frame, jumps: this.#arrivals, setup: this.#setup, save: () => view };
    return { confirmed, log: { length: frame, frame: () => undefined } };
  }

  /** How many frames the present view is blended in over. */
  get #span(): number {
    return Math.max(this.#frame - this.#previous, 1);
  }

  /** Only the last two views are worth loading. */
  #showThrough(frame: number): void {
    if (this.hasEnded) return;
    for (const view of this.#views.takeThrough(frame).slice(-2)) this.#show(view);
  }

  #show({ frame, bytes, outcome }: HeldView): void {
    const gap = frame - this.#frame;
    const isCut = this.#isCut || (gap > 1 && gap * this.pacer.buffer.periodMs > MAX_BLEND_MS);
    if (isCut) this.camera.forget();
    else if (this.#isWatched) this.camera.shoot(this.#frame);
    try {
      this.#simulation.load(bytes);
    } catch (cause) {
      throw asError(cause, "game", "The game cannot load the server's view");
    }
    [this.#previous, this.#frame, this.#outcome] = [isCut ? frame : this.#frame, frame, outcome];
    [this.#hasState, this.#isCut] = [true, false];
  }
}
