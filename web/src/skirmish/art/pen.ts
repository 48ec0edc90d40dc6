import { INK } from "./palette.ts";

/** Art is drawn on a grid of this many dots to the metre, with y down and the feet at 0, 0. */
export const DOTS_PER_METRE = 20;
const OUTLINE = 1.1;

/** Draws outlined shapes, given as SVG path data. */
export class Pen {
  readonly #context: CanvasRenderingContext2D;

  constructor(context: CanvasRenderingContext2D) {
    this.#context = context;
    context.lineJoin = context.lineCap = "round";
  }

  /** Fills a shape, with no outline. */
  wash(path: string, colour: string): void {
    this.#context.fillStyle = colour;
    this.#context.fill(new Path2D(path));
  }

  line(path: string, colour: string, width: number): void {
    this.#context.strokeStyle = colour;
    this.#context.lineWidth = width;
    this.#context.stroke(new Path2D(path));
  }

  shape(path: string, colour: string): void {
    this.line(path, INK, 2 * OUTLINE);
    this.wash(path, colour);
  }

  /** A line with an outline, such as a limb or a shaft. */
  rod(path: string, colour: string, width: number): void {
    this.line(path, INK, width + 1.6 * OUTLINE);
    this.line(path, colour, width);
  }

  /** Draws with the origin moved, turned clockwise by degrees, and scaled. */
  at({ x = 0, y = 0, turn = 0, scale = 1 }, draw: () => void): void {
    this.#context.save();
    this.#context.translate(x, y);
    this.#context.rotate((turn * Math.PI) / 180);
    this.#context.scale(scale, scale);
    draw();
    this.#context.restore();
  }
}

export function oval(x: number, y: number, rx: number, ry = rx): string {
  return `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0Z`;
}

export function diamond(x: number, y: number, rx: number, ry = rx): string {
  return `M${x - rx} ${y}L${x} ${y - ry}L${x + rx} ${y}L${x} ${y + ry}Z`;
}

export function block(x: number, y: number, width: number, height: number): string {
  return `M${x} ${y}h${width}v${height}h${-width}Z`;
}

/** Blue's things are round and Red's pointed, so that colour alone never tells them apart. */
export function emblem(side: number, x: number, y: number, rx: number, ry = rx): string {
  return side === 1 ? diamond(x, y, rx * 1.3, ry * 1.3) : oval(x, y, rx, ry);
}
