// The part of a match's rules that the screen needs. `rules/mod.rs` describes each number.

import { ABILITIES, KINDS, TROOPS } from "./kinds.ts";
import { fields, oneOf, optional, table, whole } from "./shape.ts";

const amount = whole(0, 2 ** 32 - 1);
const buff = optional(fields({ strength_percent: amount, duration_ms: amount }));

const ability = fields({
  mana: amount,
  cooldown_ms: amount,
  range_cm: amount,
  radius_cm: amount,
  effect: fields({
    shot: optional(fields({ damage: amount, stun_ms: amount, speed_cm: amount })),
    blast: optional(fields({ damage: amount, stun_ms: amount, delay_ms: amount })),
    heal: optional(fields({ health: amount })),
    guard: buff,
    haste: buff,
  }),
});

export const rulesShape = fields({
  map: fields({ style: oneOf(["lanes", "caves", "rooms"]) }),
  gold: fields({ per_second: amount }),
  waves: fields({ growth_percent: amount }),
  barracks: fields({
    cost: amount,
    build_ms: amount,
    build_range_cm: amount,
    max_per_seat: amount,
    max_queue: amount,
    max_troops: amount,
  }),
  siege: fields({ sudden_death_ms: amount }),
  heroes: fields({
    max_level: amount,
    experience_per_level: amount,
    growth_percent: amount,
    mana: amount,
  }),
  troops: table(TROOPS, fields({ cost: amount, train_ms: amount })),
  units: table(KINDS, fields({ health: amount, range_cm: amount, missile_speed_cm: amount })),
  abilities: table(ABILITIES, ability),
});

export type Rules = ReturnType<typeof rulesShape>;
export type AbilityRules = ReturnType<typeof ability>;
export type MapStyle = Rules["map"]["style"];
