// Why the game would not obey an order. It ignores such an order in silence, so its checks are
// mirrored here, to tell the player. Each gives `undefined` if nothing is in the way.

import { cellOf, centreOf, hasCell, squareRound } from "./cells.ts";
import { type Point, distance } from "./geometry.ts";
import { ABILITIES_OF, type Slot, type Troop, isBuilding } from "./kinds.ts";
import { type State, type Unit, armyOf, heroOf, playerOf, queuedBy, sees } from "./state.ts";
import { titleOf } from "./wording.ts";

/** Barracks cover one cell on each side of their site, and need a free one beyond that. */
export const BARRACKS_CLEARANCE = 2;

export function obstacleToCast(state: State, seat: number, slot: Slot): string | undefined {
  const [player, hero] = [playerOf(state, seat), heroOf(state, seat)];
  const ability = ABILITIES_OF[player.hero][slot];
  const waitMs = (player.ready_at[slot] ?? 0) - state.now;
  const lack = state.rules.abilities[ability].mana - player.mana;
  if (!hero) return "Your hero has fallen";
  if (hero.isStunned) return "Your hero is stunned";
  if (waitMs > 0) return `${titleOf(ability)} is ready in ${Math.ceil(waitMs / 1000)} s`;
  return lack > 0 ? `Not enough mana: ${lack} more needed` : undefined;
}

export function obstacleToTrain(state: State, seat: number, troop: Troop): string | undefined {
  const player = playerOf(state, seat);
  const { max_queue, max_troops } = state.rules.barracks;
  if (player.barracks.length === 0) return "You have no barracks: build them first";
  if (player.barracks.every(({ queue }) => queue.length >= max_queue)) {
    return "Every queue is full: wait, or build more barracks";
  }
  if (queuedBy(player).length + armyOf(state, seat).length >= max_troops) {
    return `Your army is at its limit of ${max_troops}`;
  }
  return lackOfGold(state.rules.troops[troop].cost - player.gold);
}

/** What stops the seat from building anywhere. */
export function obstacleToBuild(state: State, seat: number): string | undefined {
  const player = playerOf(state, seat);
  const { cost, max_per_seat } = state.rules.barracks;
  if (player.barracks.length >= max_per_seat) return `You may have only ${max_per_seat} barracks`;
  return lackOfGold(cost - player.gold);
}

/** What stops the seat from building at this point, whatever its gold. */
export function obstacleAtSite(state: State, seat: number, at: Point): string | undefined {
  const site = cellOf(at);
  if (!isSupported(state, supportsOf(state, seat), site)) {
    return "Too far: build near your hero or your team's buildings";
  }
  return hasRoom(state, seat, site) ? undefined : "No room: barracks need open ground all round";
}

/** The units near which a seat may build. */
export function supportsOf(state: State, seat: number): Unit[] {
  const { body, team } = playerOf(state, seat);
  return [...state.units.values()].filter(
    (unit) => unit.id === body || (isBuilding(unit.kind) && unit.side === team),
  );
}

export function isSupported(state: State, supports: readonly Unit[], site: Point): boolean {
  const range = state.rules.barracks.build_range_cm / 100;
  return supports.some((unit) => distance(unit.at, centreOf(site)) <= range);
}

export function hasRoom(state: State, seat: number, site: Point): boolean {
  return squareRound(site, BARRACKS_CLEARANCE).every((cell) => looksOpen(state, seat, cell));
}

/** The cells under barracks that the fog hides look open, or they would give those away. */
export function looksOpen(state: State, seat: number, { x, y }: Point): boolean {
  if (hasCell(state.map.open, x, y)) return true;
  if (!hasCell(state.map.ground, x, y)) return false;
  const { team } = playerOf(state, seat);
  return [...state.units.values()].some((unit) => {
    const site = cellOf(unit.at);
    const covers = Math.max(Math.abs(site.x - x), Math.abs(site.y - y)) < BARRACKS_CLEARANCE;
    return unit.kind === "barracks" && covers && !sees(state, team, unit);
  });
}

function lackOfGold(lack: number): string | undefined {
  return lack > 0 ? `Not enough gold: ${lack} more needed` : undefined;
}
