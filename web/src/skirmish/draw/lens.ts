import type { Camera } from "../camera.ts";
import type { Point } from "../geometry.ts";

/** The camera for one picture, in device pixels. All art lands on whole pixels, and stays sharp. */
export class Lens {
  readonly context: CanvasRenderingContext2D;
  /** Device pixels to the CSS pixel. */
  readonly ratio: number;
  /** Device pixels to the metre. */
  readonly scale: number;
  /** The pixel of the middle of the map. */
  readonly origin: Point;

  constructor(context: CanvasRenderingContext2D, camera: Camera, ratio: number) {
    [this.context, this.ratio, this.scale] = [context, ratio, camera.pixelsPerMetre * ratio];
    this.origin = {
      x: Math.round(context.canvas.width / 2) - Math.round(camera.centre.x * this.scale),
      y: Math.round(context.canvas.height / 2) + Math.round(camera.centre.y * this.scale),
    };
  }

  /** The pixel of a point that is this many metres above the ground. */
  pixel({ x, y }: Point, height = 0): Point {
    return {
      x: this.origin.x + Math.round(x * this.scale),
      y: this.origin.y - Math.round(y * this.scale) - Math.round(height * this.scale),
    };
  }

  /** Whether anything within this many metres of a point can be on the canvas. */
  shows(point: Point, reach: number): boolean {
    const [{ x, y }, margin] = [this.pixel(point), reach * this.scale];
    const { width, height } = this.context.canvas;
    return x > -margin && y > -margin && x < width + margin && y < height + margin;
  }

  /** Begins a path of a circle on the ground, or of an ellipse that is `squash` as tall. */
  circle(centre: Point, radius: number, squash = 1): this {
    const [{ x, y }, across] = [this.pixel(centre), Math.max(0, radius * this.scale)];
    this.context.beginPath();
    this.context.ellipse(x, y, across, across * squash, 0, 0, 2 * Math.PI);
    return this;
  }

  /** Begins a path through points. */
  path(...points: Point[]): this {
    this.context.beginPath();
    for (const { x, y } of points.map((point) => this.pixel(point))) this.context.lineTo(x, y);
    return this;
  }

  fill(colour: string, opacity = 1): this {
    this.context.fillStyle = colour;
    this.context.globalAlpha = opacity;
    this.context.fill();
    this.context.globalAlpha = 1;
    return this;
  }

  /** The width is in CSS pixels. */
  stroke(colour: string, width: number, opacity = 1): this {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width * this.ratio;
    this.context.lineCap = this.context.lineJoin = "round";
    this.context.globalAlpha = opacity;
    this.context.stroke();
    this.context.globalAlpha = 1;
    return this;
  }

  /** Outlined text, centred on a pixel. The size is in CSS pixels. */
  label(text: string, { x, y }: Point, colour: string, size: number, opacity = 1): void {
    const { context, ratio } = this;
    context.font = `bold ${size * ratio}px system-ui, sans-serif`;
    [context.textAlign, context.textBaseline, context.lineJoin] = ["center", "middle", "round"];
    [context.strokeStyle, context.fillStyle, context.lineWidth] = ["#0b1118", colour, 3 * ratio];
    context.globalAlpha = opacity;
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
    context.globalAlpha = 1;
  }
}
