import { type Point, distance } from "./geometry.ts";

/** A correction shrinks with this time constant. */
const EASE_MS = 70;
/** A longer correction jumps, since a slide that far would look worse. In metres. */
const SNAP_DISTANCE = 3;

/** Follows a unit's own motion with no lag, and spreads a correction over a few pictures. */
export class Smoother {
  #last: Point | undefined;
  #offset: Point = { x: 0, y: 0 };

  /** `motion` is how far the unit has walked since the last call, by what is now believed. */
  place(at: Point, motion: Point, elapsedMs: number): Point {
    const expected = this.#last ? { x: this.#last.x + motion.x, y: this.#last.y + motion.y } : at;
    const shown = { x: expected.x + this.#offset.x, y: expected.y + this.#offset.y };
    const left = distance(shown, at) > SNAP_DISTANCE ? 0 : Math.exp(-elapsedMs / EASE_MS);
    this.#last = at;
    this.#offset = { x: (shown.x - at.x) * left, y: (shown.y - at.y) * left };
    return { x: at.x + this.#offset.x, y: at.y + this.#offset.y };
  }
}
