// A seat's orders, and their bytes: `command.rs` in postcard.

import { type Point, clamp } from "./geometry.ts";
import { type Slot, TROOPS, type Team, type Troop } from "./kinds.ts";
import { MAX_SLOTS, type State, type UnitId } from "./state.ts";

/** Which of a seat's units an order is for. */
export type Recipients = "hero" | "army" | "barracks" | readonly UnitId[];

export type Command =
  | { type: "move" | "attack_move"; units: Recipients; to: Point }
  | { type: "attack"; units: Recipients; target: UnitId }
  | { type: "stop" | "hold"; units: Recipients }
  | { type: "cast"; slot: Slot; at: Point }
  | { type: "build"; at: Point }
  | { type: "train"; troop: Troop };

// A variant goes on the wire as its place in these lists.
const TYPES = ["move", "attack_move", "attack", "stop", "hold", "cast", "build", "train"];
const RECIPIENTS = ["hero", "army", "barracks", "units"];

/** No config fills the last slot. */
const NOBODY: UnitId = MAX_SLOTS - 1;

/** Names the command's units as the game expects: as `team` knows them in the first state that has them. */
export function withAliases(command: Command, team: Team, states: readonly State[]): Command {
  const tables = states.flatMap(({ aliases }) => aliases?.[team] ?? []);
  if (tables.length === 0 || !("units" in command)) return command;
  const alias = (id: UnitId): UnitId => tables.find((table) => table.has(id))?.get(id) ?? NOBODY;
  const units = typeof command.units === "string" ? command.units : command.units.map(alias);
  return command.type === "attack"
    ? { ...command, units, target: alias(command.target) }
    : { ...command, units };
}

export function encode(command: Command): Uint8Array {
  return Uint8Array.from([TYPES.indexOf(command.type), ...operands(command)].flatMap(varint));
}

/** All are varints. A slot is a `u8`, but one so small is the same byte either way. */
function operands(command: Command): number[] {
  switch (command.type) {
    case "move":
    case "attack_move":
      return [...recipients(command.units), ...point(command.to)];
    case "attack":
      return [...recipients(command.units), ...entity(command.target)];
    case "stop":
    case "hold":
      return recipients(command.units);
    case "cast":
      return [command.slot, ...point(command.at)];
    case "build":
      return point(command.at);
    case "train":
      return [TROOPS.indexOf(command.troop)];
  }
}

function recipients(units: Recipients): number[] {
  if (typeof units === "string") return [RECIPIENTS.indexOf(units)];
  return [RECIPIENTS.indexOf("units"), units.length, ...units.flatMap(entity)];
}

function entity(id: UnitId): number[] {
  return [id % MAX_SLOTS, Math.floor(id / MAX_SLOTS)];
}

/** Two `i16` of centimetres, zigzagged. */
function point({ x, y }: Point): number[] {
  return [x, y].map((metres) => {
    const centimetres = clamp(Math.round(metres * 100), -32_767, 32_767);
    return centimetres < 0 ? -2 * centimetres - 1 : 2 * centimetres;
  });
}

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >>> 7)];
}
