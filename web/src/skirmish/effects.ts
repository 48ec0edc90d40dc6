// What is shown for a moment when something happens. The game reports no events, so they are found
// by comparing one state with the next.

import { ABILITY_COLOUR, GOLD, GOOD } from "./art/palette.ts";
import type { Point } from "./geometry.ts";
import { ABILITIES_OF, RADIUS, SLOTS, isBuilding } from "./kinds.ts";
import { type State, type Unit, type Viewpoint, sees, seesPoint, unitOf } from "./state.ts";

export type Effect = { at: Point; since: number; lastsMs: number } & (
  | { type: "burst"; radius: number; colour: string }
  | { type: "fall"; unit: Unit }
  | { type: "text"; text: string; colour: string }
);

/** Two states, a frame or a few apart, and who looks on. */
export interface Change {
  before: State;
  after: State;
  viewpoint: Viewpoint;
  /** Whether they are views, from which a unit also goes when it is out of sight. */
  areViews?: boolean;
  /** The time on screen, from which the effects run. */
  now: number;
}

/** A unit that gains less than this at once is only recovering. */
const NOTABLE_HEALING = 80;

function burst(at: Point, since: number, radius: number, colour: string): Effect {
  return { type: "burst", at, since, lastsMs: 500, radius, colour };
}

function text(at: Point, since: number, words: string, colour: string): Effect {
  return { type: "text", at, since, lastsMs: 1100, text: words, colour };
}

/** Casts should show at once, so these are for the prediction, even if it takes one back. */
export function spellEffects({ before, after, viewpoint, now }: Change): Effect[] {
  const { abilities } = after.rules;
  const effects: Effect[] = [];
  after.players.forEach((player, seat) => {
    const hero = unitOf(after, player.body);
    for (const slot of SLOTS) {
      const wasReady = (before.players[seat]?.ready_at[slot] ?? 0) <= after.now;
      if (!hero || !wasReady || (player.ready_at[slot] ?? 0) <= after.now) continue;
      const ability = ABILITIES_OF[player.hero][slot];
      const { range_cm, radius_cm } = abilities[ability];
      const radius = range_cm === 0 ? radius_cm / 100 : 1;
      effects.push(burst(hero.at, now, radius, ABILITY_COLOUR[ability]));
    }
  });
  for (const { spell } of before.projectiles) {
    if (!spell) continue;
    const { effect, radius_cm } = abilities[spell.ability];
    if (effect.blast && after.now >= spell.cast_at + effect.blast.delay_ms) {
      effects.push(burst(spell.to, now, radius_cm / 100, ABILITY_COLOUR[spell.ability]));
    }
  }
  return effects.filter(({ at }) => seesPoint(after, viewpoint, at));
}

/** Deaths and rewards must not be taken back, so these are for confirmed states. */
export function fateEffects(change: Change, seat: number | undefined): Effect[] {
  const { before, after, viewpoint, now } = change;
  const effects: Effect[] = [];
  for (const unit of before.units.values()) {
    if (!sees(before, viewpoint, unit)) continue;
    const [{ at, kind }, survivor] = [unit, after.units.get(unit.id)];
    if (!survivor) {
      if (change.areViews && mayBeHidden(after, viewpoint, unit)) continue;
      effects.push({ type: "fall", at, since: now, lastsMs: isBuilding(kind) ? 1200 : 450, unit });
      if (isBuilding(kind)) effects.push(burst(at, now, RADIUS[kind] + 2, "#ffb454"));
    } else if (survivor.maxHealth > unit.maxHealth && unit.owner !== undefined) {
      effects.push(burst(at, now, 1.6, GOLD), text({ ...at, y: at.y + 1 }, now, "Level up", GOLD));
    } else if (survivor.health - unit.health >= NOTABLE_HEALING) {
      effects.push(text(at, now, "+", GOOD));
    }
  }
  const bounty = seat === undefined ? undefined : bountyOf(change, seat);
  return bounty ? [...effects, bounty] : effects;
}

/** Whether a step from where it stood would have taken it out of sight. */
function mayBeHidden(state: State, viewpoint: Viewpoint, unit: Unit): boolean {
  const steps = [-1, 1].flatMap((x) =>
    [-1, 1].map((y) => ({ x: unit.at.x + x, y: unit.at.y + y })),
  );
  return steps.some((at) => !sees(state, viewpoint, { ...unit, at }));
}

/** Gold that came with a death. The state does not keep who struck last, so it is over the hero. */
function bountyOf({ before, after, now }: Change, seat: number): Effect | undefined {
  const [earlier, later] = [before.players[seat], after.players[seat]];
  const hero = unitOf(after, later?.body);
  if (!earlier || !later || !hero) return undefined;
  const seconds = Math.floor(after.now / 1000) - Math.floor(before.now / 1000);
  const gold = later.tally.gold - earlier.tally.gold - seconds * after.rules.gold.per_second;
  return gold > 0 ? text({ ...hero.at, y: hero.at.y + 1.5 }, now, `+${gold}`, GOLD) : undefined;
}
