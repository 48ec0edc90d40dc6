import { start, step } from "../game/calls.ts";
import type { Frame } from "../game/frame.ts";
import type { Outcome, Setup, Simulation } from "../game/simulation.ts";
import { restore, type Snapshot } from "../game/snapshot.ts";
import { History } from "./history.ts";

/** The game as the log has it. Only the log's frames and trusted snapshots ever reach it. */
export class ConfirmedGame {
  readonly simulation: Simulation;
  readonly startHash: Uint8Array;
  readonly canSave: boolean;
  readonly setup: Setup;
  readonly #history: History;
  /** A state that does not is not worth saving on every frame. */
  readonly #fitsHistory: boolean;
  #frame = 0;
  #outcome: Outcome | undefined;
  #jumps = 0;

  constructor(simulation: Simulation, setup: Setup, historyBytes: number) {
    this.simulation = simulation;
    this.setup = setup;
    this.#history = new History(historyBytes);
    start(simulation, setup);
    this.startHash = simulation.hash();
    const first = simulation.save();
    this.canSave = first !== undefined;
    this.#fitsHistory = (first?.length ?? Infinity) <= historyBytes;
  }

  get frame(): number {
    return this.#frame;
  }

  /** Once it has ended, at `frame`. */
  get outcome(): Outcome | undefined {
    return this.#outcome;
  }

  /** Rises whenever the state changes other than by a step, which voids any copy of it. */
  get jumps(): number {
    return this.#jumps;
  }

  /** Runs the next frame. States from `keepFrom` on go into the history. */
  step(frame: Frame, keepFrom: number): void {
    this.#outcome = step(this.simulation, frame);
    this.#frame = frame.number;
    const snapshot = this.#fitsHistory && frame.number >= keepFrom ? this.save() : undefined;
    if (snapshot) this.#history.add(snapshot, keepFrom);
  }

  save(): Snapshot | undefined {
    const bytes = this.canSave ? this.simulation.save() : undefined;
    return bytes && { frame: this.#frame, bytes };
  }

  /** The earliest state that it still has from `frame` on. */
  earliestFrom(frame: number): Snapshot | undefined {
    return this.#history.atOrAfter(frame) ?? (this.#frame >= frame ? this.save() : undefined);
  }

  /** Goes back to `frame` or an earlier one, if it is past that. */
  rewind(frame: number): void {
    if (this.#frame > frame) this.#jump(this.#history.atOrBefore(frame));
  }

  /** Gives up all states of its own for the referee's, or for the start. */
  replace(snapshot: Snapshot | undefined): void {
    this.#history.cutAfter(0);
    this.#jump(snapshot);
    if (snapshot?.frame === this.#frame) this.#history.add(snapshot, 0);
  }

  #jump(snapshot: Snapshot | undefined): void {
    this.#frame = restore(this.simulation, this.setup, snapshot);
    this.#history.cutAfter(this.#frame);
    this.#outcome = undefined;
    this.#jumps += 1;
  }
}
