/** On the field: metres from the middle of the map, with y up. On the screen: pixels, y down. */
export interface Point {
  x: number;
  y: number;
}

/** Two opposite corners, in either order. */
export type Box = readonly [Point, Point];

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function blend(from: Point, to: Point, fraction: number): Point {
  return { x: from.x + (to.x - from.x) * fraction, y: from.y + (to.y - from.y) * fraction };
}

/** The point this far from `from` on the line through `to`. A negative length goes backward. */
export function along(from: Point, to: Point, length: number): Point {
  const gap = distance(from, to);
  return gap === 0 ? from : blend(from, to, length / gap);
}

export function isInBox([a, b]: Box, { x, y }: Point): boolean {
  return (x - a.x) * (x - b.x) <= 0 && (y - a.y) * (y - b.y) <= 0;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
