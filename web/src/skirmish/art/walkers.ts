// The units that walk. Each faces right, and has an outline that no other kind has.

import type { Building, Kind, Side } from "../kinds.ts";
import { GOLD, INK, IRON, LIVERY, SKIN, STEEL, WHITE, WOOD } from "./palette.ts";
import { type Pen, emblem, oval } from "./pen.ts";

export type Pose = "stand" | "left_step" | "right_step" | "strike";

type Painter = (pen: Pen, side: Side, pose: Pose) => void;

const LEATHER = "#4a3a30";

function strideOf(pose: Pose): number {
  return { stand: 0, left_step: 3, right_step: -2.5, strike: 1.5 }[pose];
}

function body(pen: Pen, side: Side, pose: Pose): void {
  const [{ main, dark }, stride] = [LIVERY[side], strideOf(pose)];
  pen.rod(`M-2 -6L${-2 - stride} -1M2 -6L${2 + stride} -1`, LEATHER, 2.4);
  pen.shape("M-5.5 -5L-4.5 -15Q0 -18 4.5 -15L5.5 -5Q0 -3 -5.5 -5Z", main);
  pen.wash("M-5.5 -5L-4.5 -15L-2 -16L-2.5 -4.2Z", dark);
  pen.line("M-4.6 -8H4.6", LEATHER, 1.3);
  pen.shape(oval(0.5, -19.5, 4.2), SKIN);
  pen.wash(oval(2.7, -19, 0.8), INK);
}

function cape(pen: Pen, side: Side, pose: Pose): void {
  const flare = Math.abs(strideOf(pose));
  pen.shape(`M-2 -17Q-9 -14 ${-9 - flare} -3L0 -4Z`, LIVERY[side].dark);
}

function hood(pen: Pen, colour: string): void {
  pen.shape("M5 -21Q3 -26 -2 -25L-8 -24Q-5 -21 -4.5 -15.5L-0.5 -16Q-1 -21 5 -21Z", colour);
}

function sword(pen: Pen, pose: Pose, length: number): void {
  pen.at({ x: 6, y: -10, turn: pose === "strike" ? 95 : 22 }, () => {
    pen.shape(`M-1.1 -2V${-length}L0 ${-length - 2}L1.1 ${-length}V-2Z`, STEEL);
    pen.rod("M-2.5 -2H2.5M0 -2V1.5", GOLD, 1);
  });
}

function bow(pen: Pen, pose: Pose, reach: number, colour: string): void {
  const isDrawn = pose !== "strike";
  pen.line(`M6 ${-13 - reach}L${isDrawn ? 2 : 6} -13L6 ${-13 + reach}`, WHITE, 0.6);
  pen.rod(`M6 ${-13 - reach}Q16 -13 6 ${-13 + reach}`, colour, 1.6);
  if (isDrawn) pen.rod("M2 -13H14", STEEL, 0.7);
}

const soldier: Painter = (pen, side, pose) => {
  body(pen, side, pose);
  pen.shape("M-5.5 -20.5H6.5L4.5 -22Q0.5 -27 -3.5 -22Z", IRON);
  sword(pen, pose, 8);
  pen.shape(emblem(side, -2.5, -10, 3.6), LIVERY[side].light);
};

const slinger: Painter = (pen, side, pose) => {
  body(pen, side, pose);
  pen.shape("M-3.8 -21Q0.5 -27 4.8 -21Z", "#6b4423");
  pen.line("M-4 -21H4.6M-4 -21L-7 -18", LIVERY[side].light, 1.5);
  pen.at({ x: 5, y: -14, turn: pose === "strike" ? 80 : 12 }, () => {
    pen.rod("M0 2V-3", SKIN, 1.6);
    pen.line("M0 -3Q4 -8 1 -13Q-2 -8 0 -3", "#f0e2c0", 0.9);
    pen.shape(oval(1, -13, 1.9), IRON);
  });
};

const spearman: Painter = (pen, side, pose) => {
  body(pen, side, pose);
  pen.shape("M-4 -20.5L0.5 -29L5 -20.5Z", STEEL);
  pen.at({ x: 7, y: -11, turn: pose === "strike" ? 84 : 8 }, () => {
    pen.rod("M0 10V-20", WOOD, 1.3);
    pen.shape("M0 -27L2 -20.5L0 -19L-2 -20.5Z", STEEL);
  });
  pen.shape("M-8 -15H0V-8Q-1 -4 -4 -2Q-7 -4 -8 -8Z", LIVERY[side].dark);
  pen.wash(emblem(side, -4, -10, 1.9), WHITE);
};

const archer: Painter = (pen, side, pose) => {
  pen.rod("M-4 -9L-8 -18", WOOD, 2.6);
  body(pen, side, pose);
  hood(pen, LIVERY[side].dark);
  bow(pen, pose, 10, "#e0b070");
};

const rider: Painter = (pen, side, pose) => {
  const [coat, stride] = ["#b98a5a", strideOf(pose)];
  pen.rod(`M-8 -8L${-9 - stride} -1M6 -8L${7 + stride} -1`, "#7d5836", 2);
  pen.rod(`M-5 -8L${-5 + stride} -1M3 -8L${3 - stride} -1`, coat, 2);
  pen.rod("M-10 -13Q-15 -13 -14 -6", LEATHER, 2);
  pen.shape("M-11 -11Q-11 -16 -4 -15H4L8 -22L9 -25L11 -22L17 -17L15 -14.5L11 -16L8 -7H-9Z", coat);
  pen.wash(oval(11.5, -19.5, 0.8), INK);
  pen.shape("M-6 -15H3V-7L-1.5 -5.5L-6 -7Z", LIVERY[side].dark);
  pen.shape("M-5 -14L-4.5 -22Q-1.5 -24 1.5 -22L2 -14Z", LIVERY[side].main);
  pen.shape(oval(-1, -26, 3.3), SKIN);
  pen.shape("M-4.5 -26.5Q-1 -33 2.6 -26.5Z", STEEL);
  pen.at({ x: -4, y: -9 }, () => sword(pen, pose, 10));
};

const beast: Painter = (pen, _side, pose) => {
  const [hide, stride] = ["#7a5a86", strideOf(pose)];
  pen.rod(`M-6 -6L${-7 - stride} -1M5 -6L${6 + stride} -1M-2 -6V-1`, "#43304c", 2.6);
  pen.shape("M-10 -13L-9 -19L-5 -16L-3 -22L0 -17L3 -22L6 -15Z", "#43304c");
  pen.shape(oval(-1, -10.5, 10.5, 6.8), hide);
  pen.wash(oval(-3, -13, 6, 2.4), "#9876a5");
  pen.at({ x: 8, y: -10, turn: pose === "strike" ? -28 : 0 }, () => {
    pen.shape("M-3 -5L-2 -9L1 -5L8 0V4H-1Q-5 0 -3 -5Z", hide);
    pen.wash(oval(2, -1.5, 1.1), GOLD);
    pen.shape("M4 4Q10 4 10 -3Q8 1 4 1.5Z", WHITE);
  });
};

const knight: Painter = (pen, side, pose) => {
  cape(pen, side, pose);
  body(pen, side, pose);
  pen.shape("M0 -24Q-2 -31 -9 -26Q-5 -26 -3 -22Z", LIVERY[side].main);
  pen.shape("M-4 -15.5V-21Q0.5 -27 5 -21V-15.5Z", STEEL);
  pen.line("M0.5 -20H5M3 -20V-17", INK, 1.1);
  sword(pen, pose, 14);
  pen.shape(emblem(side, -2.5, -9.5, 4.8), GOLD);
  pen.wash(emblem(side, -2.5, -9.5, 3.4), LIVERY[side].dark);
};

const ranger: Painter = (pen, side, pose) => {
  cape(pen, side, pose);
  body(pen, side, pose);
  pen.line("M-4 -15L4.5 -8", GOLD, 1.2);
  pen.shape("M-2 -23Q-6 -30 -10 -29Q-8 -25 -3 -22Z", WHITE);
  pen.shape("M-5.5 -20.5L-2 -26.5L8 -21Z", LIVERY[side].dark);
  bow(pen, pose, 12, GOLD);
};

const mage: Painter = (pen, side, pose) => {
  const { main, dark } = LIVERY[side];
  body(pen, side, pose);
  pen.shape(`M-4.5 -14H4.5L${7 + strideOf(pose) / 3} -1H-7Z`, main);
  pen.line("M-6 -2.2H6", GOLD, 1.2);
  pen.shape("M-1 -17H5L2.5 -10Z", WHITE);
  pen.shape("M-7 -21L-3.5 -22.5L-3 -31L4.5 -22.5L8 -21Z", dark);
  pen.at({ x: 8.5, y: -10, turn: pose === "strike" ? 45 : 5 }, () => {
    pen.rod("M0 9V-13", WOOD, 1.2);
    pen.wash(oval(0, -15.5, 4.6), "#ffd98a59");
    pen.shape(oval(0, -15.5, 2.3), "#ffe9a8");
  });
};

/** Creeps are small and heroes large, so that rank shows before kind does. */
export const WALKERS: Record<Exclude<Kind, Building>, { paint: Painter; scale: number }> = {
  soldier: { paint: soldier, scale: 0.72 },
  slinger: { paint: slinger, scale: 0.72 },
  spearman: { paint: spearman, scale: 0.94 },
  archer: { paint: archer, scale: 0.94 },
  rider: { paint: rider, scale: 0.94 },
  beast: { paint: beast, scale: 1 },
  knight: { paint: knight, scale: 1.36 },
  ranger: { paint: ranger, scale: 1.36 },
  mage: { paint: mage, scale: 1.36 },
};
