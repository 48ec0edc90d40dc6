import type { Camera } from "../camera.ts";
import { isHero } from "../kinds.ts";
import type { Scene } from "../scene.ts";
import { drawEffects } from "./effects.ts";
import type { Fog } from "./fog.ts";
import { type Onlooker, drawGauges } from "./gauges.ts";
import { Lens } from "./lens.ts";
import { drawShots, drawWarnings } from "./projectiles.ts";
import { Sprites, stamp } from "./sprites.ts";
import { contextOf, fitToScreen } from "./surface.ts";
import { Terrain } from "./terrain.ts";

/** No unit's picture reaches further from its position, in metres. */
const TALLEST = 6;

/** What a screen adds to the picture. */
export interface Overlay extends Onlooker {
  onGround?: (lens: Lens) => void;
  onTop?: (lens: Lens) => void;
}

/** Draws the scenes of one match, back to front. */
export class Battlefield {
  readonly #context: CanvasRenderingContext2D;
  #art: { terrain: Terrain; sprites: Sprites } | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.#context = contextOf(canvas, false);
  }

  draw(scene: Scene, fog: Fog, camera: Camera, overlay: Overlay): void {
    fitToScreen(this.#context.canvas, camera.width, camera.height);
    const lens = new Lens(this.#context, camera, devicePixelRatio);
    if (this.#art?.sprites.scale !== lens.scale) {
      this.#art = {
        terrain: new Terrain(scene.state, lens.scale),
        sprites: new Sprites(lens.scale),
      };
    }
    const { terrain, sprites } = this.#art;
    const figures = scene.figures.filter(({ at }) => lens.shows(at, TALLEST));

    terrain.draw(lens);
    if (scene.viewpoint !== undefined) fog.draw(lens);
    drawWarnings(lens, scene);
    overlay.onGround?.(lens);
    for (const figure of figures) stamp(lens.context, sprites.of(figure), lens.pixel(figure.at));
    drawShots(lens, scene);
    const heroesLast = figures.toSorted((a, b) => +isHero(a.unit.kind) - +isHero(b.unit.kind));
    for (const figure of heroesLast) drawGauges(lens, scene, figure, overlay);
    drawEffects(lens, sprites, scene);
    overlay.onTop?.(lens);
  }
}
