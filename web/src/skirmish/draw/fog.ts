import { hasCell } from "../cells.ts";
import type { Point } from "../geometry.ts";
import type { Scene } from "../scene.ts";
import { FOG_TILE } from "../state.ts";
import type { Lens } from "./lens.ts";
import { offscreen } from "./surface.ts";

const SHADE = [8, 13, 26] as const;
const OPACITY = 0.56;
/** The game lifts fog four times a second. Fading with this time constant hides those steps. */
const FADE_MS = 140;
const FULL = 255;

/** The shade over what a team cannot see, at one pixel to the tile. */
export class Fog {
  /** It has a rim of one tile that is always dark, so that its edge blends with what is beyond. */
  readonly canvas: HTMLCanvasElement;
  readonly #context: CanvasRenderingContext2D;
  readonly #image: ImageData;
  readonly #side: number;
  /** By pixel, from 0 to `FULL`. */
  readonly #depths: Float32Array;

  constructor(mapSize: number) {
    this.#side = Math.ceil(mapSize / FOG_TILE) + 2;
    this.#context = offscreen(this.#side);
    this.canvas = this.#context.canvas;
    this.#image = new ImageData(this.#side, this.#side);
    this.#depths = new Float32Array(this.#side ** 2).fill(FULL);
    this.#depths.forEach((_, pixel) => this.#image.data.set(SHADE, pixel * 4));
  }

  update({ state, viewpoint }: Scene, elapsedMs: number): void {
    const sight = viewpoint === undefined ? undefined : state.sight[viewpoint];
    const [side, left] = [this.#side, Math.exp(-elapsedMs / FADE_MS)];
    this.#depths.forEach((depth, pixel) => {
      const [x, y] = [(pixel % side) - side / 2, side / 2 - 1 - Math.floor(pixel / side)];
      const goal = !sight || hasCell(sight, x, y) ? 0 : FULL;
      const faded = Math.abs(depth - goal) < 2 ? goal : goal + (depth - goal) * left;
      this.#depths[pixel] = faded;
      this.#image.data[pixel * 4 + 3] = faded * OPACITY;
    });
    this.#context.putImageData(this.#image, 0, 0);
  }

  /**
   * Stretching the picture over the whole window is slow without a GPU. So it is stretched only
   * along the fog's edge, and where the fog is full a plain fill does.
   */
  draw(lens: Lens): void {
    const { context, origin, scale } = lens;
    const [side, pitch] = [this.#side, FOG_TILE * scale];
    // A span lies between the middles of four pixels, and is named by the upper left one.
    const span = (pixel: number): number => Math.floor(pixel / pitch + (side - 1) / 2);
    const edge = (at: number): number => Math.round((at - (side - 1) / 2) * pitch);
    const first = { x: span(-origin.x), y: span(-origin.y) };
    const last = {
      x: span(context.canvas.width - origin.x),
      y: span(context.canvas.height - origin.y),
    };
    context.fillStyle = `rgb(${SHADE.join(" ")} / ${OPACITY})`;
    for (let y = first.y; y <= last.y; y++) {
      const [top, height] = [origin.y + edge(y), edge(y + 1) - edge(y)];
      for (let x = first.x, end = x; x <= last.x; x = end) {
        const cover = this.#coverOf({ x, y });
        do end++;
        while (end <= last.x && this.#coverOf({ x: end, y }) === cover);
        const area = [origin.x + edge(x), top, edge(end) - edge(x), height] as const;
        if (cover === "full") context.fillRect(...area);
        if (cover === "part") context.drawImage(this.canvas, x + 0.5, y + 0.5, end - x, 1, ...area);
      }
    }
  }

  #coverOf({ x, y }: Point): "none" | "part" | "full" {
    const side = this.#side;
    if (x < 0 || y < 0 || x >= side - 1 || y >= side - 1) return "full";
    const depth = (offset: number): number => this.#depths[y * side + x + offset] ?? FULL;
    const sum = depth(0) + depth(1) + depth(side) + depth(side + 1);
    return sum === 0 ? "none" : sum === 4 * FULL ? "full" : "part";
  }
}
