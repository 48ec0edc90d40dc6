import { ABILITY_COLOUR, INK, IRON, LIVERY, WHITE } from "../art/palette.ts";
import { along, clamp } from "../geometry.ts";
import type { Scene, Shot } from "../scene.ts";
import type { Lens } from "./lens.ts";

/** Shots fly at the height of a chest, in metres. */
const HEIGHT = 0.7;

/** Marks the ground where a blast is about to land. The disc fills as its time runs out. */
export function drawWarnings(lens: Lens, { state, now, shots }: Scene): void {
  for (const { projectile } of shots) {
    if (!projectile.spell) continue;
    const { ability, to, cast_at } = projectile.spell;
    const { effect, radius_cm } = state.rules.abilities[ability];
    if (!effect.blast) continue;
    const radius = radius_cm / 100;
    const share = clamp((now - cast_at) / (effect.blast.delay_ms || 1), 0, 1);
    lens.circle(to, radius).fill(ABILITY_COLOUR[ability], 0.12);
    lens.stroke(LIVERY[projectile.side].main, 2);
    lens.circle(to, radius * share).fill(ABILITY_COLOUR[ability], 0.3);
  }
}

export function drawShots(lens: Lens, { state, shots }: Scene): void {
  for (const shot of shots.filter(({ at }) => lens.shows(at, 3))) {
    const { spell, missile, side } = shot.projectile;
    if (spell) {
      const { effect, radius_cm } = state.rules.abilities[spell.ability];
      if (effect.shot) comet(lens, shot, radius_cm / 150, ABILITY_COLOUR[spell.ability]);
    } else if (missile?.shooter === "archer" || missile?.shooter === "ranger") {
      arrow(lens, shot, LIVERY[side].light);
    } else if (missile?.shooter === "slinger") {
      lens.circle(raised(shot).at, 0.1).fill(IRON).stroke(INK, 1);
    } else {
      comet(lens, shot, missile?.shooter === "mage" ? 0.14 : 0.22, LIVERY[side].main);
    }
  }
}

function raised({ at, to }: Shot): Pick<Shot, "at" | "to"> {
  return { at: { x: at.x, y: at.y + HEIGHT }, to: { x: to.x, y: to.y + HEIGHT } };
}

function arrow(lens: Lens, shot: Shot, colour: string): void {
  const { at, to } = raised(shot);
  lens.path(along(at, to, -0.65), at).stroke(INK, 3.5, 0.6);
  lens.stroke(colour, 1.6);
}

function comet(lens: Lens, shot: Shot, radius: number, colour: string): void {
  const { at, to } = raised(shot);
  for (const back of [4, 3, 2, 1]) {
    const fading = 1 - back / 5.5;
    lens.circle(along(at, to, -back * radius), radius * fading).fill(colour, 0.6 * fading);
  }
  lens.circle(at, radius * 1.7).fill(colour, 0.25);
  lens.circle(at, radius).fill(colour);
  lens.circle(at, radius * 0.55).fill(WHITE);
}
