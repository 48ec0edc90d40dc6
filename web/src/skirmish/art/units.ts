import { type Kind, RADIUS, type Side, WILD, isBuilding } from "../kinds.ts";
import { BUILDING_PAINTERS } from "./buildings.ts";
import { LIVERY, SHADOW } from "./palette.ts";
import { DOTS_PER_METRE, type Pen, emblem, oval } from "./pen.ts";
import { type Pose, WALKERS } from "./walkers.ts";

/** How far a body reaches from its position, in metres. A weapon may reach further. */
export interface Extent {
  aside: number;
  above: number;
  below: number;
}

export function extentOf(kind: Kind): Extent {
  if (kind === "base") return { aside: 2.7, above: 4.6, below: 2.5 };
  if (kind === "barracks") return { aside: 1.7, above: 1.9, below: 1.4 };
  if (kind === "tower") return { aside: 0.75, above: 3.1, below: 0.5 };
  const { scale } = WALKERS[kind];
  return { aside: RADIUS[kind] + 0.15, above: scale * (kind === "beast" ? 1.1 : 1.5), below: 0.3 };
}

export function paintUnit(pen: Pen, kind: Kind, side: Side, pose: Pose): void {
  if (isBuilding(kind)) {
    BUILDING_PAINTERS[kind](pen, side);
    return;
  }
  const { paint, scale } = WALKERS[kind];
  const radius = Math.max(RADIUS[kind] * DOTS_PER_METRE, 8 * scale);
  const plate = side === WILD ? oval(0, 0, 12, 4) : emblem(side, 0, 0, radius, radius / 2);
  pen.wash(plate, SHADOW);
  if (side !== WILD) pen.line(plate, LIVERY[side].main, 1.3);
  const bob = pose === "left_step" ? -1 : 0;
  pen.at({ x: pose === "strike" ? 2 : 0, y: bob, scale }, () => paint(pen, side, pose));
}
