// What floats over a unit: its health, and what ails or aids it.

import { ABILITY_COLOUR, GOLD, GOOD, INK, LIVERY, WHITE } from "../art/palette.ts";
import { extentOf } from "../art/units.ts";
import { type Point, clamp } from "../geometry.ts";
import { isBuilding, isHero } from "../kinds.ts";
import type { Figure, Scene } from "../scene.ts";
import type { Lens } from "./lens.ts";

const MANA = "#8f9dff";

export interface Onlooker {
  /** By seat. */
  names: readonly string[];
  /** This seat's units have green bars, to tell them from its allies'. */
  seat?: number;
}

export function drawGauges(lens: Lens, scene: Scene, figure: Figure, onlooker: Onlooker): void {
  const { unit, at } = figure;
  const { aside, above } = extentOf(unit.kind);
  drawConditions(lens, scene, figure, above);

  const owner = unit.owner === undefined ? undefined : scene.state.players[unit.owner];
  const isOwn = owner !== undefined && unit.owner === onlooker.seat;
  const colour = isOwn ? GOOD : LIVERY[unit.side].main;
  const [top, health] = [lens.pixel(at, above + 0.3), unit.health / unit.maxHealth];
  const below = (pixels: number): Point => ({ x: top.x, y: top.y + pixels * lens.ratio });

  if (owner && isHero(unit.kind)) {
    const width = Math.max(1.9 * lens.scale, 34 * lens.ratio);
    bar(lens, below(-6), width, 6, health, colour);
    bar(lens, below(1), width, 2, owner.mana / scene.state.rules.heroes.mana, MANA);
    const title = `${shortened(onlooker.names[unit.owner ?? 0] ?? "")} · Lv ${owner.level}`;
    lens.label(title, below(-16), isOwn ? WHITE : LIVERY[unit.side].light, 11);
    return;
  }
  const [width, height] = [2 * aside * lens.scale, isBuilding(unit.kind) ? 5 : 3];
  if (health < 1 || isOwn) bar(lens, top, width, height, health, colour);

  const work = owner?.barracks.find((barracks) => barracks.unit === unit.id);
  if (!work || (onlooker.seat !== undefined && !isOwn)) return;
  const [{ barracks, troops }, [troop]] = [scene.state.rules, work.queue];
  if (scene.now < work.since) {
    bar(lens, below(7), width, 3, 1 - (work.since - scene.now) / barracks.build_ms, WHITE);
    lens.label("Building", below(-9), WHITE, 11);
  } else if (troop) {
    bar(lens, below(7), width, 3, (scene.now - work.since) / troops[troop].train_ms, GOLD);
  }
}

function bar(
  { context, ratio }: Lens,
  top: Point,
  width: number,
  cssHeight: number,
  share: number,
  colour: string,
): void {
  const [x, y, rim] = [Math.round(top.x - width / 2), Math.round(top.y), Math.round(ratio)];
  const height = Math.round(cssHeight * ratio);
  context.fillStyle = INK;
  context.fillRect(x - rim, y - rim, Math.round(width) + 2 * rim, height + 2 * rim);
  context.fillStyle = colour;
  context.fillRect(x, y, Math.round(width * clamp(share, 0, 1)), height);
}

function drawConditions(lens: Lens, { now }: Scene, { unit, at }: Figure, above: number): void {
  if (unit.buff === "guard") {
    lens.circle({ x: at.x, y: at.y + above / 2 }, above * 0.58).fill(ABILITY_COLOUR.bulwark, 0.14);
    lens.stroke(ABILITY_COLOUR.bulwark, 1.5, 0.7);
  }
  if (unit.buff === "haste") {
    const pulse = (now % 500) / 500;
    lens.circle(at, 0.5 + 0.5 * pulse, 0.5).stroke(ABILITY_COLOUR.pursuit, 2, 1 - pulse);
  }
  if (!unit.isStunned) return;
  for (const star of [0, 1, 2]) {
    const angle = now / 150 + (2 * Math.PI * star) / 3;
    const place = { x: at.x + 0.4 * Math.cos(angle), y: at.y + above + 0.12 * Math.sin(angle) };
    lens.circle(place, 0.09).fill(GOLD).stroke(INK, 1);
  }
}

/** A longer name would cover the fight. */
const LONGEST_NAME = 14;

function shortened(name: string): string {
  const letters = Array.from(name);
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}
