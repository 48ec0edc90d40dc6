// What stands on the cells that cannot be walked on, and the colours of each style of map.

import type { MapStyle } from "../rules.ts";
import { SHADOW } from "./palette.ts";
import { type Pen, block, oval } from "./pen.ts";

type Rgb = readonly [number, number, number];

export interface Landscape {
  /** The ground shades from one to the other in patches. */
  ground: readonly [Rgb, Rgb];
  /** What shows between the obstacles. */
  rock: Rgb;
  road: string;
  /** Each covers one cell. */
  obstacles: ((pen: Pen) => void)[];
  /** How far an obstacle may stand from the middle of its cell, in metres. */
  scatter: number;
  /** Each lies flat on open ground. */
  litter: ((pen: Pen) => void)[];
}

function pine(lit: string, shaded: string): (pen: Pen) => void {
  return (pen) => {
    pen.wash(oval(2, 7, 13, 6), SHADOW);
    pen.wash(block(-1.5, 2, 3, 7), "#3d2b1c");
    for (const [y, half] of [5, -2, -9].map((y, tier) => [y, 12.5 - 3 * tier] as const)) {
      pen.wash(`M${-half} ${y}L0 ${y - 14}L${half} ${y}Q0 ${y + 4} ${-half} ${y}Z`, shaded);
      pen.wash(`M${-half} ${y}L0 ${y - 14}L1 ${y + 1}Q-6 ${y + 1} ${-half} ${y}Z`, lit);
    }
  };
}

function oak(lit: string, shaded: string): (pen: Pen) => void {
  return (pen) => {
    pen.wash(oval(2, 7, 13, 6), SHADOW);
    pen.wash(block(-2, 0, 4, 9), "#3d2b1c");
    pen.wash(oval(-5, -3, 8) + oval(5, -3, 8) + oval(0, -10, 9), shaded);
    pen.wash(oval(-5, -6, 5.5) + oval(-1, -12, 6), lit);
  };
}

function boulder(lit: string, shaded: string, top: number): (pen: Pen) => void {
  return (pen) => {
    pen.wash(oval(1, 7, 14, 6), SHADOW);
    pen.wash(`M-12 7L-11 -5L-3 ${top}L8 ${top + 3}L13 0L11 8L0 11Z`, shaded);
    pen.wash(`M-11 -5L-3 ${top}L8 ${top + 3}L6 -2L-3 1Z`, lit);
    pen.wash("M6 -2L13 0L11 8L3 10Z", "#00000030");
  };
}

function masonry(top: string): (pen: Pen) => void {
  return (pen) => {
    pen.wash(block(-10, 8, 20, 6), SHADOW);
    pen.wash(block(-10.3, -2, 20.6, 12), "#23293a");
    pen.line("M-10 5H10M-3 0V5M4 5V9.5", "#161a26", 0.8);
    pen.wash(block(-10.3, -19, 20.6, 20), top);
    pen.line(block(-10, -19, 20, 20), "#00000024", 0.8);
  };
}

const tuft = (pen: Pen): void => pen.line("M-3 0L-4 -3M0 0V-5M3 0L4 -3", "#2c4d2a70", 1);
const pebbles = (pen: Pen): void => pen.wash(oval(0, 0, 2.4, 1.5) + oval(5, 2, 1.3), "#ffffff1f");
const crack = (pen: Pen): void => pen.line("M-6 -2L-1 0L1 3L6 4M-1 0L2 -3", "#0000002b", 0.8);
const slab = (pen: Pen): void => pen.line(block(-8, -6, 16, 12), "#00000017", 1);
const flowers = (pen: Pen): void => {
  pen.wash(oval(0, 0, 1) + oval(4, 2, 1) + oval(-2, 4, 1), "#f3eab8a0");
};

export const LANDSCAPES: Record<MapStyle, Landscape> = {
  lanes: {
    ground: [
      [70, 112, 62],
      [98, 134, 70],
    ],
    rock: [22, 44, 34],
    road: "#9c8a5e",
    obstacles: [
      pine("#2f6b47", "#1d4a36"),
      pine("#286044", "#194131"),
      pine("#37754a", "#225239"),
      oak("#4a8446", "#2c5c38"),
    ],
    scatter: 0.22,
    litter: [tuft, tuft, tuft, flowers, pebbles],
  },
  caves: {
    ground: [
      [98, 88, 84],
      [120, 106, 92],
    ],
    rock: [28, 25, 34],
    road: "#94836b",
    obstacles: [
      boulder("#5c566b", "#3b3648", -13),
      boulder("#524d61", "#343040", -17),
      boulder("#666075", "#403b4d", -10),
    ],
    scatter: 0.16,
    litter: [pebbles, pebbles, crack],
  },
  rooms: {
    ground: [
      [104, 106, 108],
      [124, 122, 114],
    ],
    rock: [30, 35, 48],
    road: "#918a78",
    obstacles: [masonry("#3b445a"), masonry("#384156"), masonry("#3f485f")],
    scatter: 0,
    litter: [slab, slab, crack, pebbles],
  },
};
