import { extentOf } from "../art/units.ts";
import type { Effect } from "../effects.ts";
import type { Scene } from "../scene.ts";
import type { Lens } from "./lens.ts";
import { noise } from "./noise.ts";
import { type Sprites, stamp } from "./sprites.ts";

const SPARKS = 12;

export function drawEffects(lens: Lens, sprites: Sprites, { effects, now }: Scene): void {
  for (const effect of effects) {
    const age = Math.max(0, now - effect.since) / effect.lastsMs;
    if (age < 1 && lens.shows(effect.at, 8)) drawEffect(lens, sprites, effect, age);
  }
}

/** The age goes from 0 to 1. */
function drawEffect(lens: Lens, sprites: Sprites, effect: Effect, age: number): void {
  const [{ at }, fading, grown] = [effect, 1 - age, 1 - (1 - age) ** 3];
  switch (effect.type) {
    case "burst":
      lens.circle(at, effect.radius * grown).fill(effect.colour, 0.35 * fading);
      lens.stroke(effect.colour, 4 * fading + 1, fading);
      for (let spark = 0; spark < SPARKS; spark++) {
        const angle = (2 * Math.PI * spark) / SPARKS;
        const reach = effect.radius * grown * (0.4 + 0.6 * noise(spark, effect.since, 0));
        const place = { x: at.x + reach * Math.cos(angle), y: at.y + reach * Math.sin(angle) };
        lens.circle(place, 0.13 * fading).fill(effect.colour);
      }
      break;
    case "fall": {
      const { unit } = effect;
      const figure = { unit, at, pose: "stand", facesLeft: false, isFlinching: true } as const;
      lens.context.globalAlpha = 0.8 * fading;
      stamp(lens.context, sprites.of(figure), lens.pixel(at, -0.25 * age));
      lens.context.globalAlpha = 1;
      lens.circle(at, extentOf(unit.kind).aside * (1 + grown), 0.5).fill("#d8cdb4", 0.4 * fading);
      break;
    }
    case "text":
      lens.label(effect.text, lens.pixel(at, 1.8 + grown), effect.colour, 14, 1 - age ** 3);
  }
}
