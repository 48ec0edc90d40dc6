// The buildings. Blue's have round roofs, and Red's have spires.

import type { Building, Side } from "../kinds.ts";
import { GOLD, INK, LIVERY, SHADOW, STEEL, WHITE, WOOD } from "./palette.ts";
import { type Pen, block, emblem, oval } from "./pen.ts";

const STONE = "#c2bfb4";
const SHADED_STONE = "#94938e";
const MORTAR = "#00000026";

/** A wall that stands on y = 0, centred on x = 0. */
function wall(pen: Pen, half: number, height: number): void {
  pen.shape(block(-half, -height, 2 * half, height), STONE);
  pen.wash(block(half * 0.45, -height, half * 0.55, height), SHADED_STONE);
  for (let course = 1; course * 7 < height; course++) {
    pen.line(`M${-half} ${-course * 7}H${half}`, MORTAR, 0.7);
    for (let x = -half + (course % 2 ? 5 : 10); x < half; x += 10) {
      pen.line(`M${x} ${-course * 7}v7`, MORTAR, 0.7);
    }
  }
}

function roof(pen: Pen, side: Side, y: number, half: number): void {
  const { main, dark } = LIVERY[side];
  const top = y - half * (side === 1 ? 1.7 : 1.25);
  const slope = (x: number): string => (side === 1 ? `L0 ${top}` : `Q${x} ${top + 1} 0 ${top}`);
  pen.shape(`M${-half} ${y}${slope(-half)}V${y}ZM${half} ${y}${slope(half)}V${y}Z`, main);
  pen.wash(`M${-half} ${y}${slope(-half)}h0.5V${y}Z`, main);
  pen.wash(`M${half} ${y}${slope(half)}L${half * 0.35} ${y}Z`, dark);
  pen.shape(emblem(side, 0, top - 1.5, 1.8), GOLD);
}

function arch(x: number, y: number, half: number, height: number): string {
  return `M${x - half} ${y}v${half - height}a${half} ${half} 0 0 1 ${2 * half} 0V${y}Z`;
}

function banner(pen: Pen, side: Side, x: number, y: number): void {
  pen.shape(`M${x - 5} ${y}h10v15l-5 ${side === 1 ? 5 : 2}l-5 ${side === 1 ? -5 : -2}Z`, INK);
  pen.wash(block(x - 5, y, 10, 15), LIVERY[side].dark);
  pen.wash(emblem(side, x, y + 7.5, 2.7), WHITE);
}

function turret(pen: Pen, side: Side, half: number, height: number): void {
  wall(pen, half, height);
  pen.shape(block(-half - 2.5, -height - 3, 2 * half + 5, 5), SHADED_STONE);
  pen.wash(arch(0, -height + 14, 2.2, 8), "#ffe08a");
  roof(pen, side, -height - 3, half + 2);
}

function tower(pen: Pen, side: Side): void {
  pen.wash(oval(5, 8, 21, 9), SHADOW);
  pen.at({ y: 10 }, () => {
    turret(pen, side, 10.5, 44);
    pen.shape("M-14 0L-12 -7H12L14 0Z", SHADED_STONE);
    banner(pen, side, 0, -27);
  });
}

function barracks(pen: Pen, side: Side): void {
  const { main, dark } = LIVERY[side];
  const eaves = side === 1 ? "M-33 2L-22 -24L0 -38L22 -24L33 2Z" : "M-33 2Q-33 -34 0 -34T33 2Z";
  pen.wash(oval(4, 22, 38, 13), SHADOW);
  pen.shape(block(-28, 0, 56, 28), "#dcc79c");
  pen.line("M-27 1V27H27V1M-12 1V27M12 1V27M-27 27L-12 4M27 27L12 4", "#7d5836", 2);
  pen.shape(arch(0, 28, 7, 20), "#3a2a20");
  pen.shape(eaves, main);
  pen.wash("M-33 2L-31 -4H31L33 2Z", dark);
  pen.line("M-26 -12H26M-20 -21H20", MORTAR, 1);
  pen.rod("M-10 -7L10 -27M10 -7L-10 -27", STEEL, 1.8);
  pen.shape(emblem(side, 0, -17, 5.5), dark);
}

function base(pen: Pen, side: Side): void {
  pen.wash(oval(6, 36, 66, 24), SHADOW);
  for (const x of [-38, 38]) pen.at({ x, y: -8 }, () => turret(pen, side, 10, 38));
  pen.shape(block(-40, -22, 80, 48), "#7d7c79");
  pen.at({ y: 16 }, () => turret(pen, side, 21, 62));
  banner(pen, side, 0, -24);
  pen.at({ y: 48 }, () => {
    for (let x = -27; x < 27; x += 11.5) pen.shape(block(x, -35, 7.5, 8), STONE);
    wall(pen, 38, 29);
    pen.shape(arch(0, 0, 10, 23), WOOD);
    pen.line("M0 0V-22M-5 0V-20M5 0V-20M-10 -9H10", "#5d3d1e", 1);
  });
  for (const x of [-40, 40]) pen.at({ x, y: 50 }, () => turret(pen, side, 11, 42));
}

export const BUILDING_PAINTERS: Record<Building, (pen: Pen, side: Side) => void> = {
  base,
  tower,
  barracks,
};
