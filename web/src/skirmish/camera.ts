import { type Box, type Point, clamp } from "./geometry.ts";

/** CSS pixels to the metre. They are steps so that art is painted once, and copied unscaled. */
const ZOOMS = [8, 12, 17, 24, 32, 42, 54];
const USUAL_ZOOM = ZOOMS.indexOf(32);
/** The camera closes on what it follows with this time constant. */
const GLIDE_MS = 90;

/** Which part of the field the window shows. Its pixels are CSS pixels. */
export class Camera {
  centre: Point = { x: 0, y: 0 };
  width = 1;
  height = 1;
  /** Whether `track` has any effect. Moving the camera by hand ends that. */
  isFollowing = false;
  /** The centre stays within this many metres of the middle, each way. */
  reach = Infinity;
  #zoom = USUAL_ZOOM;
  /** How far the centre still is from what it follows. */
  #lag: Point | undefined;

  get pixelsPerMetre(): number {
    return ZOOMS[this.#zoom] ?? 1;
  }

  resize(width: number, height: number): void {
    [this.width, this.height] = [width, height];
  }

  toField({ x, y }: Point): Point {
    return {
      x: this.centre.x + (x - this.width / 2) / this.pixelsPerMetre,
      y: this.centre.y - (y - this.height / 2) / this.pixelsPerMetre,
    };
  }

  /** The upper left and lower right corners of what is shown. */
  shown(): Box {
    return [this.toField({ x: 0, y: 0 }), this.toField({ x: this.width, y: this.height })];
  }

  lookAt(point: Point): void {
    this.isFollowing = false;
    this.#place(point);
  }

  /** Moves by pixels: to the right, and down. */
  pan(x: number, y: number): void {
    this.lookAt(this.toField({ x: this.width / 2 + x, y: this.height / 2 + y }));
  }

  /** Zooms in by steps, or out. What is under the `anchor` pixel stays there. */
  zoom(steps: number, anchor: Point = { x: this.width / 2, y: this.height / 2 }): void {
    const before = this.toField(anchor);
    this.#zoom = clamp(this.#zoom + steps, 0, ZOOMS.length - 1);
    if (this.isFollowing) return;
    const after = this.toField(anchor);
    this.#place({ x: this.centre.x + before.x - after.x, y: this.centre.y + before.y - after.y });
  }

  follow(): void {
    this.isFollowing = true;
    this.#lag = undefined;
  }

  /** Easing the lag, not the centre, keeps a walking hero still on screen and free of shimmer. */
  track(point: Point, elapsedMs: number): void {
    if (!this.isFollowing) return;
    const { x, y } = this.#lag ?? { x: this.centre.x - point.x, y: this.centre.y - point.y };
    const left = Math.exp(-elapsedMs / GLIDE_MS);
    this.#lag = { x: x * left, y: y * left };
    this.#place({ x: point.x + this.#lag.x, y: point.y + this.#lag.y });
  }

  #place({ x, y }: Point): void {
    this.centre = { x: clamp(x, -this.reach, this.reach), y: clamp(y, -this.reach, this.reach) };
  }
}
