import type { Point } from "./geometry.ts";

/** Some of the cells of a square that is centred on the origin, as `cell_set.rs` packs them. */
export interface CellSet {
  size: number;
  words: readonly number[];
}

export function hasCell({ size, words }: CellSet, x: number, y: number): boolean {
  const [column, row] = [x + size / 2, y + size / 2];
  if (column < 0 || row < 0 || column >= size || row >= size) return false;
  const bit = row * size + column;
  return (((words[bit >> 5] ?? 0) >>> (bit & 31)) & 1) === 1;
}

/** A cell is one square metre, named by its lower left corner. */
export function cellOf({ x, y }: Point): Point {
  return { x: Math.floor(x), y: Math.floor(y) };
}

export function centreOf({ x, y }: Point): Point {
  return { x: x + 0.5, y: y + 0.5 };
}

/** The square of cells that reaches this far on each side of `cell`. */
export function squareRound(cell: Point, reach: number): Point[] {
  const side = 2 * reach + 1;
  return Array.from({ length: side * side }, (_, n) => ({
    x: cell.x - reach + (n % side),
    y: cell.y - reach + Math.floor(n / side),
  }));
}
