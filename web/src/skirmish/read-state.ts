// Reads what the game's `describe` gives. A replay file chooses the build that runs, so every
// field is checked, and every size that a drawing loop depends on is bounded.

import type { CellSet } from "./cells.ts";
import { ABILITIES, HEROES, KINDS, type Side, TEAMS, TROOPS, WILD, isCreep } from "./kinds.ts";
import { rulesShape } from "./rules.ts";
import { ShapeError, converted, fields, list, oneOf, optional, whole } from "./shape.ts";
import { MAX_SLOTS, type Order, type State, type Unit, type UnitId, unitId } from "./state.ts";

const MAX_MAP_SIZE = 192;
const MAX_SEATS = 10;
/** No place is further from the middle than this: a shot may be aimed well off the map. */
const MAX_METRES = 32_768;

const unsigned = whole(0, 2 ** 32 - 1);
const signed = whole(-(2 ** 31), 2 ** 31 - 1);
const seat = optional(whole(0, MAX_SEATS - 1));
const side = oneOf<Side>([...TEAMS, WILD]);
const id = converted(fields({ index: whole(0, MAX_SLOTS - 1), generation: unsigned }), unitId);
const onMap = whole(-MAX_MAP_SIZE / 2, MAX_MAP_SIZE / 2);
const cell = fields({ x: onMap, y: onMap });
const point = fields({ x: metres, y: metres });
const destination = optional(fields({ to: point }));
const plainOrder = oneOf(["idle", "hold"]);
const namedOrder = oneOf(["attack", "march", "guard"]);
const walkingOrder = fields({ move: destination, attack_move: destination });

/** The game writes its fixed-point numbers as decimals in strings. */
function metres(value: unknown): number {
  const number = typeof value === "string" ? Number(value) : NaN;
  if (Math.abs(number) <= MAX_METRES) return number;
  throw new ShapeError("a length in metres");
}

function order(value: unknown): Order {
  if (typeof value === "string") return { type: plainOrder(value) };
  const { move, attack_move } = walkingOrder(value);
  if (move) return { type: "move", to: move.to };
  if (attack_move) return { type: "attack_move", to: attack_move.to };
  return { type: namedOrder(Object.keys(value as object)[0]) };
}

const cellSet = converted(
  fields({ size: whole(2, MAX_MAP_SIZE), words: list(unsigned, MAX_MAP_SIZE ** 2 / 32) }),
  (set): CellSet => {
    if (set.size % 2 === 0 && set.words.length === Math.ceil(set.size ** 2 / 32)) return set;
    throw new ShapeError("a bit for each cell of a square with an even side");
  },
);

const player = fields({
  team: oneOf(TEAMS),
  control: oneOf(["human", "away", "forfeited", "bot", "open"]),
  hero: oneOf(HEROES),
  body: optional(id),
  respawn_at: unsigned,
  level: signed,
  experience: signed,
  mana: signed,
  ready_at: list(unsigned, 3),
  gold: signed,
  barracks: list(fields({ unit: id, queue: list(oneOf(TROOPS), 1000), since: unsigned }), 1000),
  tally: fields({ kills: signed, deaths: signed, gold: signed, damage: signed }),
});

const projectile = fields({
  team: side,
  position: point,
  flight: fields({
    missile: optional(fields({ shooter: oneOf(KINDS), target: id })),
    spell: optional(fields({ ability: oneOf(ABILITIES), to: point, cast_at: unsigned })),
  }),
});

const described = fields({
  rules: rulesShape,
  map: fields({ ground: cellSet, open: cellSet, lanes: list(list(cell, 1000), 3) }),
  clock: fields({ frame_rate: whole(1, 120), now: unsigned }),
  players: list(player, MAX_SEATS),
  units: fields({
    kind: list(fields({ generation: unsigned, value: optional(oneOf(KINDS)) }), MAX_SLOTS),
    team: list(side, MAX_SLOTS),
    owner: list(seat, MAX_SLOTS),
    position: list(point, MAX_SLOTS),
    health: list(signed, MAX_SLOTS),
    order: list(order, MAX_SLOTS),
    target: list(optional(id), MAX_SLOTS),
    ready_at: list(unsigned, MAX_SLOTS),
    stunned_until: list(unsigned, MAX_SLOTS),
    buff: list(optional(fields({ guard_percent: signed })), MAX_SLOTS),
  }),
  projectiles: list(projectile, MAX_SLOTS),
  camps: list(fields({ site: cell, beasts: signed }), 100),
  bases: list(id, 2),
  towers_lost: list(unsigned, 2),
  sight: list(cellSet, 2),
  aliases: optional(
    list(list(fields({ generation: unsigned, value: optional(id) }), MAX_SLOTS), 2),
  ),
});

type Described = ReturnType<typeof described>;

/** @throws If the text is not a state of Skirmish. The message names the field at fault. */
export function readState(json: string): State {
  const game = described(JSON.parse(json));
  const { rules, map, clock, players, camps, bases, sight } = game;
  const projectiles = game.projectiles.map(({ team, position, flight }) => {
    return { side: team, at: position, ...flight };
  });
  const [now, frameMs, units] = [clock.now, 1000 / clock.frame_rate, livingUnits(game)];
  const aliases = game.aliases?.map((slots) => {
    const pairs = slots.flatMap(({ generation, value }, index): [UnitId, UnitId][] =>
      value === undefined ? [] : [[value, unitId({ index, generation })]],
    );
    return new Map(pairs);
  });
  return { rules, map, now, frameMs, players, units, projectiles, camps, bases, sight, aliases };
}

function livingUnits(game: Described): Map<UnitId, Unit> {
  const { units } = game;
  const living = new Map<UnitId, Unit>();
  units.kind.forEach(({ generation, value: kind }, index) => {
    if (!kind) return;
    const of = <T>(component: T[]): T => {
      if (index < component.length) return component[index] as T;
      throw new ShapeError("every component for every slot", "units");
    };
    const buff = of(units.buff);
    const unit: Unit = {
      id: unitId({ index, generation }),
      kind,
      side: of(units.team),
      owner: of(units.owner),
      at: of(units.position),
      health: of(units.health),
      maxHealth: game.rules.units[kind].health,
      order: of(units.order),
      target: of(units.target),
      readyAt: of(units.ready_at),
      isStunned: of(units.stunned_until) > game.clock.now,
      buff: buff && (buff.guard_percent > 0 ? "guard" : "haste"),
    };
    unit.maxHealth = Math.floor((unit.maxHealth * powerPercent(game, unit)) / 100);
    living.set(unit.id, unit);
  });
  return living;
}

/** Heroes grow with their level, and creeps with the enemy's fallen towers. */
function powerPercent({ rules, players, towers_lost }: Described, unit: Unit): number {
  if (isCreep(unit.kind)) {
    return 100 + (towers_lost[1 - unit.side] ?? 0) * rules.waves.growth_percent;
  }
  const level = players.find((player) => player.body === unit.id)?.level ?? 1;
  return 100 + (level - 1) * rules.heroes.growth_percent;
}
