import { equalBytes } from "@noble/ciphers/utils.js";
import { messageOf } from "../error.ts";
import { encodeFrame } from "../game/abi.ts";
import { start, step } from "../game/calls.ts";
import type { Command, Frame } from "../game/frame.ts";
import type { Log } from "../game/log.ts";
import type { Simulation } from "../game/simulation.ts";
import { Camera, type View } from "../view.ts";
import type { ConfirmedGame } from "./confirmed.ts";
import type { Pending } from "./outbox.ts";

/** Each wrong guess costs a step for every frame of the lead. */
export const MAX_LEAD = 32;

/** What the future is guessed from. */
export interface PredictionInput {
  readonly confirmed: Pick<ConfirmedGame, "frame" | "jumps" | "setup" | "save">;
  readonly log: Pick<Log, "length" | "frame">;
  readonly seat: number;
  readonly pending: readonly Pending[];
}

/** A copy of the game that runs ahead on guesses. It only ever reads the confirmed one. */
export class Prediction<Picture> {
  readonly #simulation: Simulation;
  readonly #camera: Camera<Picture>;
  /** The frames that the copy has run and the confirmed game has not, as the game got them. */
  readonly #guesses = new Map<number, Uint8Array>();
  #frame = 0;
  #hasEnded = false;
  /** The confirmed game's `jumps` when the copy was loaded. */
  #jumps: number | undefined;
  #fault: string | undefined;

  constructor(simulation: Simulation, picture: (simulation: Simulation) => Picture) {
    this.#simulation = simulation;
    this.#camera = new Camera(() => picture(simulation));
  }

  get fault(): string | undefined {
    return this.#fault;
  }

  /** Runs the copy to `goal`. Undefined once it has failed. */
  view(input: PredictionInput, goal: number, fraction: number): View<Picture> | undefined {
    if (this.#fault !== undefined) return undefined;
    try {
      if (!this.#holds(input, goal)) this.#reload(input.confirmed);
      while (this.#frame < goal && !this.#hasEnded) {
        if (this.#frame === goal - 1) this.#camera.shoot(this.#frame);
        this.#step(guess(input, this.#frame + 1));
      }
      return this.#camera.view(this.#frame, this.#frame === goal ? fraction : 1);
    } catch (thrown) {
      this.#fault = messageOf(thrown);
      return undefined;
    }
  }

  /** Whether all that the copy has run is still the best guess. */
  #holds(input: PredictionInput, goal: number): boolean {
    const { frame, jumps } = input.confirmed;
    if (jumps !== this.#jumps || this.#frame < frame || this.#frame > goal) return false;
    for (const [number, guessed] of this.#guesses) {
      if (!equalBytes(guessed, encodeFrame(guess(input, number)))) return false;
      if (number <= frame) this.#guesses.delete(number);
    }
    return true;
  }

  #reload(confirmed: PredictionInput["confirmed"]): void {
    const snapshot = confirmed.save();
    if (!snapshot) throw new Error("The game cannot save, so it cannot be predicted.");
    const needsAssets = this.#jumps === undefined && confirmed.setup.assets?.length;
    if (needsAssets) start(this.#simulation, confirmed.setup);
    this.#simulation.load(snapshot.bytes);
    this.#frame = snapshot.frame;
    this.#jumps = confirmed.jumps;
    this.#hasEnded = false;
    this.#guesses.clear();
    this.#camera.forget();
  }

  #step(frame: Frame): void {
    this.#hasEnded = step(this.#simulation, frame) !== undefined;
    this.#frame = frame.number;
    this.#guesses.set(frame.number, encodeFrame(frame));
  }
}

/** The frame itself if it has arrived, or else one with only this seat's commands. */
function guess({ log, seat, pending }: PredictionInput, number: number): Frame {
  const logged = log.frame(number);
  if (logged) return logged;
  const entries: Command[] = [];
  // Commands land in order, and one that is overdue in the first frame that is still to come.
  let landsIn = log.length + 1;
  let isLastAnInput = false;
  for (const { expectedIn, lastFrame, aimedAt, payload } of pending) {
    landsIn = Math.max(landsIn, expectedIn);
    if (landsIn !== number || (lastFrame !== 0 && lastFrame < number)) continue;
    // The server logs only the last of inputs that follow each other into one frame.
    if (isLastAnInput && aimedAt > 0) entries.pop();
    entries.push({ kind: "command", seat, payload });
    isLastAnInput = aimedAt > 0;
  }
  return { number, entries };
}
