import type { Ability, Side } from "../kinds.ts";

/** A side's colours. `main` is that of `--team-0` and `--team-1` in the style sheet. */
export interface Livery {
  main: string;
  dark: string;
  light: string;
}

export const LIVERY: Record<Side, Livery> = {
  0: { main: "#5aa9ff", dark: "#2861b8", light: "#c4e1ff" },
  1: { main: "#ff6b5e", dark: "#b02f2c", light: "#ffd0c4" },
  2: { main: "#d9b45a", dark: "#7c6127", light: "#f5e3ae" },
};

export const INK = "#141a22";
export const SHADOW = "#0a120e59";
export const WHITE = "#ffffff";
export const GOLD = "#f2c14e";
export const GOOD = "#6ff0a6";
export const BAD = "#ff5a4d";
export const STEEL = "#d5dde6";
export const IRON = "#8794a3";
export const WOOD = "#a9763f";
export const SKIN = "#f3c9a0";

export const ABILITY_COLOUR: Record<Ability, string> = {
  shield_throw: "#dfe8f2",
  slam: "#ffb454",
  bulwark: "#ffe08a",
  long_shot: "#d6ff8f",
  volley: "#ffd27a",
  pursuit: "#7ff5d8",
  fireball: "#ff8f3d",
  frost_ring: "#9fe4ff",
  mend: GOOD,
};
