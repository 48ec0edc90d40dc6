import { extentOf } from "./art/units.ts";
import type { Pose } from "./art/walkers.ts";
import type { Effect } from "./effects.ts";
import { type Point, distance, isInBox } from "./geometry.ts";
import { isBuilding, isHero } from "./kinds.ts";
import type { Projectile, State, Unit, UnitId, Viewpoint } from "./state.ts";

/** One moment as it is drawn. What the fog hides is in its `state`, and in nothing else of it. */
export interface Scene {
  state: State;
  viewpoint: Viewpoint;
  /** Between the times of two frames. */
  now: number;
  /** From back to front. */
  figures: Figure[];
  shots: Shot[];
  effects: Effect[];
  /** The units that were hurt lately, in every other moment, so that they blink. */
  alarms: ReadonlySet<UnitId>;
}

export interface Figure {
  unit: Unit;
  at: Point;
  pose: Pose;
  facesLeft: boolean;
  isFlinching: boolean;
}

export interface Shot {
  projectile: Projectile;
  at: Point;
  to: Point;
}

/** The figure whose picture is at this point. Of several the nearest, but buildings last. */
export function figureAt(figures: readonly Figure[], point: Point): Figure | undefined {
  let [best, bestScore]: [Figure | undefined, number] = [undefined, Infinity];
  for (const figure of figures) {
    const { kind } = figure.unit;
    const [{ x, y }, { aside, above, below }] = [figure.at, extentOf(kind)];
    const [upper, lower] = [
      { x: x - aside, y: y + above },
      { x: x + aside, y: y - below },
    ];
    if (!isInBox([upper, lower], point)) continue;
    // In metres. A hero is drawn over its crowd, so it wins a near tie.
    const penalty = isBuilding(kind) ? 100 : isHero(kind) ? 0 : 0.3;
    const score = penalty + distance({ x, y: y + (above - below) / 2 }, point);
    if (score < bestScore) [best, bestScore] = [figure, score];
  }
  return best;
}
