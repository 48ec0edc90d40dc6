// What there is in the game, as `kind.rs` has it. The state gives all numbers but these.

/** Whether a `name@version` is this game. A version that differs too much fails in `readState`. */
export function isSkirmish(game: string): boolean {
  return game.startsWith("skirmish@");
}

/** In the order of their numbers in a command. */
export const TROOPS = ["spearman", "archer", "rider"] as const;
export const HEROES = ["knight", "ranger", "mage"] as const;
const BUILDINGS = ["base", "tower", "barracks"] as const;
export const KINDS = [...BUILDINGS, "soldier", "slinger", ...TROOPS, "beast", ...HEROES] as const;

export const ABILITIES_OF = {
  knight: ["shield_throw", "slam", "bulwark"],
  ranger: ["long_shot", "volley", "pursuit"],
  mage: ["fireball", "frost_ring", "mend"],
} as const;
export const ABILITIES = Object.values(ABILITIES_OF).flat();

export const SLOTS = [0, 1, 2] as const;
export const TEAMS = [0, 1] as const;
/** The side of the beasts in the camps. */
export const WILD = 2;

export type Troop = (typeof TROOPS)[number];
export type Hero = (typeof HEROES)[number];
export type Building = (typeof BUILDINGS)[number];
export type Kind = (typeof KINDS)[number];
export type Ability = (typeof ABILITIES)[number];
export type Slot = (typeof SLOTS)[number];
export type Team = (typeof TEAMS)[number];
export type Side = Team | typeof WILD;

/** The size of a body, in metres. */
export const RADIUS: Record<Kind, number> = {
  base: 3.1,
  barracks: 1.8,
  tower: 0.6,
  soldier: 0.35,
  slinger: 0.35,
  spearman: 0.35,
  archer: 0.35,
  rider: 0.45,
  beast: 0.45,
  knight: 0.45,
  ranger: 0.45,
  mage: 0.45,
};

export const BEATS: Record<Troop, Troop> = {
  spearman: "rider",
  rider: "archer",
  archer: "spearman",
};

function isAmong<T extends Kind>(kinds: readonly T[]): (kind: Kind) => kind is T {
  return (kind): kind is T => (kinds as readonly Kind[]).includes(kind);
}

export const isBuilding = isAmong(BUILDINGS);
export const isHero = isAmong(HEROES);
export const isTroop = isAmong(TROOPS);
export const isCreep = isAmong(["soldier", "slinger"]);
