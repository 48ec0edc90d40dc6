import type { View } from "@tickwarden/client";

import type { Pose } from "./art/walkers.ts";
import { type Effect, fateEffects, spellEffects } from "./effects.ts";
import { type Point, along, blend, clamp, distance } from "./geometry.ts";
import { RADIUS, WILD, isBuilding, isHero } from "./kinds.ts";
import type { Figure, Scene, Shot } from "./scene.ts";
import { Smoother } from "./smoother.ts";
import {
  SECRET_TIME,
  type State,
  type Unit,
  type UnitId,
  type Viewpoint,
  sees,
  seesPoint,
  unitOf,
} from "./state.ts";

/** A longer gap between two scenes is a seek or a catch-up, and nothing is animated across it. */
const LONGEST_GAP_MS = 1000;
const STEP_MS = 160;
const STRIKE_MS = 200;
const GUESSED_STRIKE_EVERY_MS = 1000;
const FLINCH_MS = 90;
const ALARM_MS = 3000;
const BLINK_MS = 300;
/** Below this, in metres a second, a unit is being jostled and not walking. */
const WALKING_SPEED = 1;

export interface Moment {
  view: View<State>;
  /** If `view` is a prediction: the confirmed state, which alone says who has died. */
  confirmed?: State;
  /**
   * In a streamed match, the confirmed view. All but the units of `seat` are drawn from it, since a
   * prediction does not know what the others will do.
   */
  others?: View<State>;
  viewpoint: Viewpoint;
  /** Whose rewards are shown. */
  seat?: number;
}

/** What is remembered of a unit from one scene to the next. */
interface Trail {
  figure: Figure;
  smoother: Smoother;
  hurtAt: number;
  struckAt: number;
}

/** Turns views, which change a frame at a time, into scenes at the display's rate. */
export class Animator {
  #last: { scene: Scene; confirmed: State } | undefined;
  #trails = new Map<UnitId, Trail>();

  advance(moment: Moment, elapsedMs: number): Scene {
    const { view, viewpoint, others, seat, confirmed = view.current } = moment;
    const state = view.current;
    const now = timeOf(view);
    if (this.#isCut(confirmed, viewpoint)) {
      this.#last = undefined;
      this.#trails.clear();
    }

    const trails = new Map<UnitId, Trail>();
    for (const unit of state.units.values()) {
      if (others ? unit.owner !== seat : !sees(state, viewpoint, unit)) continue;
      trails.set(unit.id, this.#follow(unit, moment, now, elapsedMs));
    }
    for (const [id, trail] of this.#trails) {
      if (!state.units.has(id) && confirmed.units.has(id)) trails.set(id, trail);
    }
    for (const unit of others?.current.units.values() ?? []) {
      if (!others || unit.owner === seat) continue;
      trails.set(unit.id, this.#follow(unit, { view: others, viewpoint }, now, elapsedMs));
    }
    const effects = this.#effects(moment, now);
    this.#trails = trails;

    const isBlinking = Math.floor(now / BLINK_MS) % 2 === 0;
    const hurt = [...trails].filter(([, { hurtAt }]) => isBlinking && now - hurtAt < ALARM_MS);
    const scene = {
      state,
      viewpoint,
      now,
      figures: [...trails.values()]
        .map(({ figure }) => figure)
        .sort((a, b) => depthOf(b) - depthOf(a)),
      shots: shotsIn(moment),
      effects,
      alarms: new Set(hurt.map(([id]) => id)),
    };
    this.#last = { scene, confirmed };
    return scene;
  }

  #isCut(confirmed: State, viewpoint: Viewpoint): boolean {
    if (!this.#last) return false;
    const gap = confirmed.now - this.#last.confirmed.now;
    return gap < 0 || gap > LONGEST_GAP_MS || viewpoint !== this.#last.scene.viewpoint;
  }

  #follow(unit: Unit, { view, confirmed }: Moment, now: number, elapsedMs: number): Trail {
    const old = this.#trails.get(unit.id);
    const from = view.previous.units.get(unit.id)?.at ?? unit.at;
    const smoother = old?.smoother ?? new Smoother();
    let at = blend(from, unit.at, view.fraction);
    if (confirmed) {
      const passedMs = clamp(now - (this.#last?.scene.now ?? now), 0, elapsedMs);
      const frames = passedMs / view.current.frameMs;
      const motion = { x: (unit.at.x - from.x) * frames, y: (unit.at.y - from.y) * frames };
      at = smoother.place(at, motion, elapsedMs);
    }

    const before = old?.figure.unit ?? unit;
    const hurtAt = unit.health < before.health ? now : (old?.hurtAt ?? -Infinity);
    const struckAt = unit.readyAt > before.readyAt ? now : (old?.struckAt ?? -Infinity);
    const figure: Figure = {
      unit,
      at,
      pose: "stand",
      facesLeft: false,
      isFlinching: Math.abs(now - hurtAt) < FLINCH_MS,
    };
    if (!isBuilding(unit.kind)) {
      const isWalking = distance(from, unit.at) > (WALKING_SPEED * view.current.frameMs) / 1000;
      const guess = isWalking ? undefined : guessAttack(view.current, unit, now);
      figure.pose = poseOf(unit, isWalking, guess?.sinceMs ?? Math.abs(now - struckAt), now);
      const target = guess?.victim ?? unitOf(view.current, unit.target);
      const facesLeft = turnOf(unit, target, isWalking ? from : undefined);
      figure.facesLeft = facesLeft ?? old?.figure.facesLeft ?? unit.side === 1;
    }
    return { figure, smoother, hurtAt, struckAt };
  }

  #effects(
    { view, viewpoint, seat, others, confirmed = view.current }: Moment,
    now: number,
  ): Effect[] {
    if (!this.#last) return [];
    const last = this.#last;
    const effects = last.scene.effects.filter(({ since, lastsMs }) => now < since + lastsMs);
    if (view.current !== last.scene.state) {
      const change = { before: last.scene.state, after: view.current, viewpoint, now };
      effects.push(...spellEffects(change));
    }
    if (confirmed !== last.confirmed) {
      const change = {
        before: last.confirmed,
        after: confirmed,
        viewpoint,
        now,
        areViews: !!others,
      };
      effects.push(...fateEffects(change, seat));
    }
    return effects;
  }
}

/** A hero is drawn as if it stood a step nearer, so that its own crowd does not hide it. */
function depthOf({ unit, at }: Figure): number {
  return at.y - (isHero(unit.kind) ? 1 : 0);
}

function poseOf(unit: Unit, isWalking: boolean, sinceStrikeMs: number, now: number): Pose {
  if (sinceStrikeMs < STRIKE_MS) return "strike";
  if (!isWalking) return "stand";
  // The id keeps a crowd out of step.
  return Math.floor(now / STEP_MS + unit.id * 0.37) % 2 === 0 ? "left_step" : "right_step";
}

/** A view does not say when an opponent strikes. One that stands by a foe is drawn as if it did. */
function guessAttack(
  state: State,
  unit: Unit,
  now: number,
): { victim: Unit; sinceMs: number } | undefined {
  if (unit.readyAt !== SECRET_TIME || unit.isStunned) return undefined;
  const reach = state.rules.units[unit.kind].range_cm / 100 + RADIUS[unit.kind];
  for (const victim of state.units.values()) {
    const isFoe = victim.side !== unit.side && victim.side !== WILD;
    if (!isFoe || distance(unit.at, victim.at) > reach + RADIUS[victim.kind]) continue;
    return { victim, sinceMs: (now + unit.id * 370) % GUESSED_STRIKE_EVERY_MS };
  }
  return undefined;
}

/** Whether a unit should face left, if anything gives it a reason to face either way. */
function turnOf(unit: Unit, target?: Unit, walkedFrom?: Point): boolean | undefined {
  const across = target ? target.at.x - unit.at.x : unit.at.x - (walkedFrom ?? unit.at).x;
  return Math.abs(across) > 0.04 ? across < 0 : undefined;
}

function timeOf({ previous, current, fraction }: View<State>): number {
  return previous.now + (current.now - previous.now) * fraction;
}

function shotsIn({ view, others, viewpoint }: Moment): Shot[] {
  const isOwn = ({ projectile }: Shot): boolean => projectile.side === viewpoint;
  const shots = shotsOf(view.current, timeOf(view));
  if (!others)
    return shots.filter((shot) => isOwn(shot) || seesPoint(view.current, viewpoint, shot.at));
  const isOwnSpell = (shot: Shot): boolean => isOwn(shot) && shot.projectile.spell !== undefined;
  const confirmed = shotsOf(others.current, timeOf(others));
  return [...shots.filter(isOwnSpell), ...confirmed.filter((shot) => !isOwnSpell(shot))];
}

/** A projectile has no id to find it by in the frame before, so it is moved back along its way. */
function shotsOf({ projectiles, units, rules, now: frameTime }: State, now: number): Shot[] {
  return projectiles.map((projectile) => {
    const { at, missile, spell } = projectile;
    const to = spell?.to ?? (missile && units.get(missile.target)?.at) ?? at;
    const speed = spell
      ? rules.abilities[spell.ability].effect.shot?.speed_cm
      : missile && rules.units[missile.shooter].missile_speed_cm;
    return { projectile, to, at: along(at, to, (((speed ?? 0) / 100) * (now - frameTime)) / 1000) };
  });
}
