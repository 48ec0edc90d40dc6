// The game's state as the screen wants it: one object per unit, where the game has an array per
// component. Times are in milliseconds since the match began.

import { type CellSet, hasCell } from "./cells.ts";
import type { Point } from "./geometry.ts";
import {
  type Ability,
  type Hero,
  type Kind,
  type Side,
  type Team,
  type Troop,
  isTroop,
} from "./kinds.ts";
import type { Rules } from "./rules.ts";

/** An entity's slot and generation in one number, so that it can be the key of a map. */
export type UnitId = number;

/** More slots than any config can fill. */
export const MAX_SLOTS = 2 ** 16;

export function unitId({ index, generation }: { index: number; generation: number }): UnitId {
  return generation * MAX_SLOTS + index;
}

export interface State {
  rules: Rules;
  map: GameMap;
  now: number;
  /** How long a frame lasts. */
  frameMs: number;
  players: Player[];
  /** The living. */
  units: ReadonlyMap<UnitId, Unit>;
  projectiles: Projectile[];
  camps: { site: Point; beasts: number }[];
  bases: UnitId[];
  /** By team: the tiles that it can see. */
  sight: CellSet[];
  /** By team: the id by which commands name each unit that it sees. A view's ids are those already. */
  aliases: ReadonlyMap<UnitId, UnitId>[] | undefined;
}

/** What a view has in place of a time that its team may not know. */
export const SECRET_TIME = 2 ** 32 - 1;

export interface GameMap {
  /** Every cell that is not rock. */
  ground: CellSet;
  /** The ground on which no building stands. */
  open: CellSet;
  lanes: Point[][];
}

export interface Player {
  team: Team;
  control: "human" | "away" | "forfeited" | "bot" | "open";
  hero: Hero;
  body: UnitId | undefined;
  respawn_at: number;
  level: number;
  experience: number;
  mana: number;
  ready_at: number[];
  gold: number;
  barracks: { unit: UnitId; queue: Troop[]; since: number }[];
  tally: { kills: number; deaths: number; gold: number; damage: number };
}

export interface Unit {
  id: UnitId;
  kind: Kind;
  side: Side;
  owner: number | undefined;
  at: Point;
  health: number;
  maxHealth: number;
  order: Order;
  target: UnitId | undefined;
  /** When it can next attack. */
  readyAt: number;
  isStunned: boolean;
  buff: "guard" | "haste" | undefined;
}

export type Order =
  | { type: "move" | "attack_move"; to: Point }
  | { type: "idle" | "hold" | "attack" | "march" | "guard" };

export interface Projectile {
  side: Side;
  at: Point;
  missile: { shooter: Kind; target: UnitId } | undefined;
  spell: { ability: Ability; to: Point; cast_at: number } | undefined;
}

/** Whose fog is shown. With none, all is seen. */
export type Viewpoint = Team | undefined;

/** Fog is kept in tiles of this many metres each way. */
export const FOG_TILE = 2;

export function seesPoint(state: State, viewpoint: Viewpoint, { x, y }: Point): boolean {
  const tiles = viewpoint === undefined ? undefined : state.sight[viewpoint];
  return !tiles || hasCell(tiles, Math.floor(x / FOG_TILE), Math.floor(y / FOG_TILE));
}

/** Bases and towers are never hidden. */
export function sees(state: State, viewpoint: Viewpoint, { kind, side, at }: Unit): boolean {
  const isKnown = kind === "base" || kind === "tower" || side === viewpoint;
  return isKnown || seesPoint(state, viewpoint, at);
}

export function unitOf(state: State, id: UnitId | undefined): Unit | undefined {
  return id === undefined ? undefined : state.units.get(id);
}

export function playerOf(state: State, seat: number): Player {
  const player = state.players[seat];
  if (!player) throw new RangeError(`the match has no seat ${seat}`);
  return player;
}

export function heroOf(state: State, seat: number): Unit | undefined {
  return unitOf(state, playerOf(state, seat).body);
}

/** The seat's hero, troops and barracks. */
export function unitsOf(state: State, seat: number): Unit[] {
  return [...state.units.values()].filter((unit) => unit.owner === seat);
}

export function armyOf(state: State, seat: number): Unit[] {
  return unitsOf(state, seat).filter((unit) => isTroop(unit.kind));
}

/** The troops that are paid for and not yet on the field. */
export function queuedBy(player: Player): Troop[] {
  return player.barracks.flatMap((barracks) => barracks.queue);
}
