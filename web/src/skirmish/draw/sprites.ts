import { DOTS_PER_METRE, Pen } from "../art/pen.ts";
import { extentOf, paintUnit } from "../art/units.ts";
import type { Point } from "../geometry.ts";
import { isBuilding } from "../kinds.ts";
import type { Figure } from "../scene.ts";
import { offscreen } from "./surface.ts";

/** A picture, and the pixel in it that goes on its subject's position. */
export interface Sprite {
  canvas: HTMLCanvasElement;
  anchor: Point;
}

/** Room round a body for its weapon and its shadow, in metres. */
const MARGIN = { aside: 1.4, above: 0.6, below: 0.6 };

export function paintSprite(
  scale: number,
  { aside, above, below }: { aside: number; above: number; below: number },
  paint: (pen: Pen, context: CanvasRenderingContext2D) => void,
): Sprite {
  const anchor = { x: Math.ceil(aside * scale), y: Math.ceil(above * scale) };
  const context = offscreen(2 * anchor.x, anchor.y + Math.ceil(below * scale));
  context.translate(anchor.x, anchor.y);
  context.scale(scale / DOTS_PER_METRE, scale / DOTS_PER_METRE);
  paint(new Pen(context), context);
  return { canvas: context.canvas, anchor };
}

export function stamp(context: CanvasRenderingContext2D, sprite: Sprite, { x, y }: Point): void {
  context.drawImage(sprite.canvas, x - sprite.anchor.x, y - sprite.anchor.y);
}

/** The units' pictures at one scale. Each is painted when it is first wanted. */
export class Sprites {
  readonly scale: number;
  readonly #painted = new Map<string, Sprite>();

  constructor(scale: number) {
    this.scale = scale;
  }

  of(figure: Figure): Sprite {
    const { unit, pose, facesLeft, isFlinching } = figure;
    const key = [unit.kind, unit.side, pose, facesLeft, isFlinching].join();
    const sprite = this.#painted.get(key) ?? this.#paint(figure);
    this.#painted.set(key, sprite);
    return sprite;
  }

  #paint({ unit, pose, facesLeft, isFlinching }: Figure): Sprite {
    const { aside, above, below } = extentOf(unit.kind);
    const bounds = {
      aside: aside + MARGIN.aside,
      above: above + MARGIN.above,
      below: below + MARGIN.below,
    };
    return paintSprite(this.scale, bounds, (pen, context) => {
      if (facesLeft) context.scale(-1, 1);
      paintUnit(pen, unit.kind, unit.side, pose);
      if (!isFlinching) return;
      context.resetTransform();
      context.globalCompositeOperation = "source-atop";
      context.fillStyle = isBuilding(unit.kind) ? "#ffffff30" : "#ffffff59";
      context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    });
  }
}
