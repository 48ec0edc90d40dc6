// What the game's things are called on screen.

import type { Ability, Kind } from "./kinds.ts";
import type { AbilityRules } from "./rules.ts";

/** `frost_ring` is "Frost ring". */
export function titleOf(name: Kind | Ability): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export const TEAM_NAMES = ["Blue", "Red"];

export function teamName(team: number): string {
  return TEAM_NAMES[team] ?? `Team ${team}`;
}

/** What an ability does at level 1, by the match's own numbers. */
export function effectText({ effect }: AbilityRules): string {
  const { shot, blast, heal, guard, haste } = effect;
  const harm = shot ?? blast;
  if (harm) {
    const victims = shot ? "the first enemy in a line" : "enemies in an area";
    const stun = harm.stun_ms > 0 ? `, and stuns for ${harm.stun_ms / 1000} s` : "";
    return `Deals ${harm.damage} damage to ${victims}${stun}.`;
  }
  const buff = guard ?? haste;
  if (buff) {
    const gain = `${buff.strength_percent}% ${guard ? "tougher" : "faster"}`;
    return `Makes allies nearby ${gain} for ${buff.duration_ms / 1000} s.`;
  }
  return `Heals allies in an area by ${heal?.health ?? 0}.`;
}
