import { toHex } from "../bytes.ts";
import { ConfirmedGame } from "../client/confirmed.ts";
import type { Game } from "../client/options.ts";
import type { PlayContext } from "../client/play.ts";
import { Prediction } from "../client/prediction.ts";
import type { CatchUp, Ending } from "../client/status.ts";
import type { Setup } from "../game/simulation.ts";
import { Camera, type View } from "../view.ts";
import type { RunLog } from "./run-log.ts";

/** An offline run's game, and its views. */
export class OfflinePlay<Picture> {
  readonly game: ConfirmedGame;
  readonly #frames: RunLog;
  readonly #context: PlayContext<Picture>;
  readonly #camera: Camera<Picture>;
  readonly #prediction: Prediction<Picture> | undefined;
  /** Frame N is due when this reaches N. */
  #place: number;
  /** Whether the confirmed game was drawn since frames last ran. If not, it needs no pictures. */
  #isWatched = false;

  constructor(game: Game, setup: Setup, frames: RunLog, context: PlayContext<Picture>) {
    const { picture } = context.options;
    this.game = new ConfirmedGame(game.simulation, setup, 0);
    this.#frames = frames;
    this.#context = context;
    this.#camera = new Camera(() => picture(game.simulation));
    this.#prediction = game.prediction && new Prediction(game.prediction, picture);
    this.#place = frames.log.length;
  }

  get frame(): number {
    return this.game.frame;
  }

  get hash(): string {
    return toHex(this.game.simulation.hash());
  }

  get ending(): Ending | undefined {
    const { frame, outcome } = this.game;
    return outcome && { frame, outcome, hash: this.hash };
  }

  /** While it runs the frames that an earlier client saved. */
  get catchUp(): CatchUp | undefined {
    const { frame, outcome } = this.game;
    const target = this.#frames.log.length;
    return frame < target && !outcome ? { frame, target, fraction: frame / target } : undefined;
  }

  get predictionFault(): string | undefined {
    return this.#prediction?.fault;
  }

  view(): View<Picture> {
    this.#isWatched = true;
    return this.#camera.view(this.frame, this.#fraction);
  }

  /** A command lands in the very next frame. */
  predictedView(): View<Picture> {
    if (this.catchUp || this.game.outcome || this.#frames.isTimeUp) return this.view();
    const { seat, outbox } = this.#context;
    const input = { confirmed: this.game, log: this.#frames.log, seat, pending: outbox.pending };
    return this.#prediction?.view(input, this.frame + 1, this.#fraction) ?? this.view();
  }

  /** Moves the clock on by so many frames, and runs those that are due by the `deadline`. */
  run(frames: number, deadline: number): void {
    const { log } = this.#frames;
    const place = this.catchUp ? log.length : Math.max(this.#place, this.frame) + frames;
    while (this.frame + 1 <= place && !this.game.outcome) {
      if (this.frame === log.length && !this.#frames.isTimeUp) this.#frames.close();
      const frame = log.frame(this.frame + 1);
      if (!frame) break;
      if (this.#isWatched && place < frame.number + 1) this.#camera.shoot(this.frame);
      this.game.step(frame, Infinity);
      for (const event of frame.entries) {
        if (event.kind !== "command") this.#context.events.push({ kind: "log", event });
      }
      if (this.#context.clock() >= deadline) break;
    }
    this.#isWatched = false;
    // A device that cannot keep up slows the game down.
    this.#place = place < this.frame + 1 ? place : this.frame;
  }

  get #fraction(): number {
    return Math.min(Math.max(this.#place - this.frame, 0), 1);
  }
}
