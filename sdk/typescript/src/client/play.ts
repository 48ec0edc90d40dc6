import type { Setup } from "../game/simulation.ts";
import type { Welcome } from "../generated/play_pb.ts";
import type { Connection } from "../link/connection.ts";
import { Camera, type View } from "../view.ts";
import type { EventQueue } from "./events.ts";
import type { Game, PlayOptions } from "./options.ts";
import type { Outbox } from "./outbox.ts";
import { Pacer, type Progress } from "./pacer.ts";
import { MAX_LEAD, Prediction, type PredictionInput } from "./prediction.ts";
import type { CatchUp, Ending } from "./status.ts";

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

/** The match as this client runs it, as far as that is the same in lockstep and when streamed. */
export abstract class Play<Picture> {
  readonly pacer: Pacer;
  protected readonly context: PlayContext<Picture>;
  protected readonly name: string;
  protected readonly camera: Camera<Picture>;
  /** The newest frame that a notice has named. */
  protected announced = 0;
  readonly #prediction: Prediction<Picture> | undefined;

  constructor(game: Game, setup: Setup, context: PlayContext<Picture>) {
    const { picture, maxBufferMs } = context.options;
    this.context = context;
    this.name = game.game;
    this.camera = new Camera(() => picture(game.simulation));
    this.#prediction = game.prediction && new Prediction(game.prediction, picture);
    this.pacer = new Pacer(1000 / setup.frameRate, maxBufferMs ?? DEFAULT_MAX_BUFFER_MS);
  }

  /** That of the confirmed game. */
  abstract get frame(): number;
  /** The newest frame that has arrived, or whose view has. */
  abstract get held(): number;
  /** Whether there is anything to draw. */
  abstract get hasState(): boolean;
  abstract get hash(): string | undefined;
  abstract get hasEnded(): boolean;
  abstract get ending(): Ending | undefined;

  get progress(): Progress {
    return { run: this.frame, held: this.held, newest: Math.max(this.held, this.announced) };
  }

  get catchUp(): CatchUp | undefined {
    if (this.hasEnded || !this.hasState) return undefined;
    return this.pacer.catchingUp?.progress(this.frame, this.progress.newest);
  }

  get predictionFault(): string | undefined {
    return this.#prediction?.fault;
  }

  /** The frame in which a command given now is expected. */
  get landingFrame(): number {
    const expected = Math.max(Math.floor(this.pacer.predicted.position), this.held + 1);
    return Math.min(expected, this.frame + MAX_LEAD);
  }

  /** Aims the held input at the predicted frame, or without one at the first that it can get into. */
  sendInput(): void {
    const [{ outbox, clock }, { held }] = [this.context, this];
    const isPredicting = this.#prediction !== undefined && this.predictionFault === undefined;
    outbox.addInput(clock(), held, Math.max(isPredicting ? this.landingFrame : 0, held + 1));
  }

  predictedView(): View<Picture> | undefined {
    const [{ run, held, newest }, known] = [this.progress, this.known()];
    if (!known || held === 0 || run > held || newest - run >= MAX_LEAD || this.hasEnded) {
      return this.view();
    }
    const { seat, outbox } = this.context;
    const goal = this.landingFrame;
    const fraction = this.pacer.predicted.fractionOf(goal);
    const input = { ...known, seat, pending: outbox.pending };
    return this.#prediction?.view(input, goal, fraction) ?? this.view();
  }

  announce(frame: number): void {
    this.announced = frame;
  }

  abstract view(): View<Picture> | undefined;
  /** Tells a new connection that this client is loaded. */
  abstract join(connection: Connection, welcome: Welcome, epoch: number): void;
  /** Takes a message of the play lane. One that comes in a pause says nothing of the schedule. */
  abstract receive(message: Uint8Array, now: number, isPaused: boolean): void;
  /** Voids all after the frame from which a new server goes on. Gives the number of frames lost. */
  abstract rewind(frame: number): number;
  /** Goes on to the frame that is due, or with `isUnattended` to the newest. */
  abstract run(budgetMs: number, roundTripMs: number, isUnattended: boolean): void;
  /** Sends all that the server is owed about the game. */
  abstract send(connection: Connection, now: number): void;
  /** What the prediction starts from. */
  protected abstract known(): Pick<PredictionInput, "confirmed" | "log"> | undefined;
}
