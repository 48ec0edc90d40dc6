// The ground, which never changes. It is painted in squares as they come into view, so a picture
// costs only a few unscaled copies, and a large map costs no more memory than a small one.

import { LIVERY } from "../art/palette.ts";
import { Pen, emblem, oval } from "../art/pen.ts";
import { LANDSCAPES, type Landscape } from "../art/scenery.ts";
import { centreOf, hasCell } from "../cells.ts";
import { type Point, blend, distance } from "../geometry.ts";
import { TEAMS, type Team } from "../kinds.ts";
import type { State } from "../state.ts";
import type { Lens } from "./lens.ts";
import { noise, patches } from "./noise.ts";
import { type Sprite, paintSprite, stamp } from "./sprites.ts";
import { offscreen } from "./surface.ts";

/** The side of a square, in device pixels. */
const SQUARE = 256;
/** How many windows' worth of squares are kept. */
const WINDOWS_KEPT = 3;
/** How far a base's middle is from the two nearest edges, as in `map/mod.rs`. */
const BASE_INSET = 11;
/** The radius of the paving round a base, in metres. */
const COURTYARD = 6.8;
const LITTER_SHARE = 0.22;
const PROP_BOUNDS = { aside: 0.8, above: 1.3, below: 0.8 };

/** The map's colours at one pixel to the cell. */
export function paintGround({ map, rules }: State): HTMLCanvasElement {
  const { ground, rock } = LANDSCAPES[rules.map.style];
  const side = map.ground.size;
  const [context, image] = [offscreen(side), new ImageData(side, side)];
  for (let pixel = 0; pixel < side * side; pixel++) {
    const [x, y] = [(pixel % side) - side / 2, side / 2 - 1 - Math.floor(pixel / side)];
    const mix = 0.85 * patches(x / 5, y / 5) + 0.15 * noise(x, y, 1);
    const shade = ground[0].map((dark, channel) => dark + ((ground[1][channel] ?? 0) - dark) * mix);
    image.data.set([...(hasCell(map.ground, x, y) ? shade : rock), 255], pixel * 4);
  }
  context.putImageData(image, 0, 0);
  return context.canvas;
}

/** Begins a path along every lane, in metres with y down, with the corners rounded off. */
export function traceLanes(context: CanvasRenderingContext2D, { map }: State): void {
  context.beginPath();
  for (const lane of map.lanes.map((cells) => cells.map(centreOf))) {
    lane.forEach((point, index) => {
      const onward = blend(point, lane[index + 1] ?? point, 0.5);
      if (index === 0) context.moveTo(point.x, -point.y);
      context.quadraticCurveTo(point.x, -point.y, onward.x, -onward.y);
    });
  }
  context.lineCap = context.lineJoin = "round";
}

/** The ground at one scale. */
export class Terrain {
  readonly #state: State;
  readonly #scale: number;
  readonly #landscape: Landscape;
  readonly #ground: HTMLCanvasElement;
  readonly #obstacles: Sprite[];
  readonly #litter: Sprite[];
  /** In the order in which they were last used. */
  readonly #squares = new Map<string, HTMLCanvasElement>();

  constructor(state: State, scale: number) {
    [this.#state, this.#scale] = [state, scale];
    this.#landscape = LANDSCAPES[state.rules.map.style];
    this.#ground = paintGround(state);
    const sprite = (paint: (pen: Pen) => void): Sprite => paintSprite(scale, PROP_BOUNDS, paint);
    this.#obstacles = this.#landscape.obstacles.map(sprite);
    this.#litter = this.#landscape.litter.map(sprite);
  }

  draw({ context, origin }: Lens): void {
    const { width, height } = context.canvas;
    const first = (at: number): number => Math.floor(-at / SQUARE) * SQUARE;
    let shown = 0;
    for (let y = first(origin.y); origin.y + y < height; y += SQUARE) {
      for (let x = first(origin.x); origin.x + x < width; x += SQUARE, shown++) {
        const key = `${x},${y}`;
        const square = this.#squares.get(key) ?? this.#paint({ x, y });
        this.#squares.delete(key);
        this.#squares.set(key, square);
        context.drawImage(square, origin.x + x, origin.y + y);
      }
    }
    for (const key of this.#squares.keys()) {
      if (this.#squares.size <= shown * WINDOWS_KEPT) break;
      this.#squares.delete(key);
    }
  }

  /** The square with this upper left corner, in pixels from the middle of the map. */
  #paint(corner: Point): HTMLCanvasElement {
    const [context, size] = [offscreen(SQUARE, SQUARE, false), this.#state.map.ground.size];
    context.fillStyle = `rgb(${this.#landscape.rock.join()})`;
    context.fillRect(0, 0, SQUARE, SQUARE);
    context.setTransform(this.#scale, 0, 0, this.#scale, -corner.x, -corner.y);
    context.drawImage(this.#ground, -size / 2, -size / 2);
    this.#paintRoads(context);
    this.#paintSites(context);
    context.setTransform(1, 0, 0, 1, -corner.x, -corner.y);
    this.#paintProps(context, corner);
    return context.canvas;
  }

  #paintRoads(context: CanvasRenderingContext2D): void {
    traceLanes(context, this.#state);
    context.strokeStyle = this.#landscape.road;
    context.globalAlpha = 0.22;
    // Strokes within strokes give a soft edge for less than a blur would cost.
    for (const width of [4.1, 3.8, 3.5, 3.2, 2.9, 2.4]) {
      context.lineWidth = width;
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  #paintSites(context: CanvasRenderingContext2D): void {
    const pen = new Pen(context);
    for (const team of TEAMS) {
      const { x, y } = this.#homeOf(team);
      pen.wash(oval(x, -y, COURTYARD), "#6c6f6b");
      pen.wash(oval(x, -y, COURTYARD - 0.3), "#8b8d84");
      for (const radius of [3.5, 5.8]) pen.line(oval(x, -y, radius), "#00000018", 0.08);
      pen.line(emblem(team, x, -y, 4.7), `${LIVERY[team].dark}b0`, 0.3);
    }
    for (const { x, y } of this.#state.camps.map(({ site }) => centreOf(site))) {
      for (const radius of [2.6, 2.1, 1.5]) pen.wash(oval(x, -y, radius), "#4a35284d");
      pen.line(`M${x - 0.5} ${0.9 - y}l0.7 0.3m-0.6 0.05l0.5 -0.4`, "#e9e2cfb0", 0.09);
    }
  }

  /** Where a team's base stands, or stood. */
  #homeOf(team: Team): Point {
    const at = (BASE_INSET + 0.5 - this.#state.map.ground.size / 2) * (team === 0 ? 1 : -1);
    return { x: at, y: at };
  }

  #isLittered(cell: Point): boolean {
    const isPaved = (team: Team): boolean =>
      distance(this.#homeOf(team), centreOf(cell)) < COURTYARD;
    return noise(cell.x, cell.y, 2) < LITTER_SHARE && !TEAMS.some(isPaved);
  }

  /** Goes from the top down, so that nearer things cover farther ones. */
  #paintProps(context: CanvasRenderingContext2D, corner: Point): void {
    const [scale, { ground }] = [this.#scale, this.#state.map];
    const [left, top] = [Math.floor(corner.x / scale) - 1, Math.floor(-corner.y / scale) + 1];
    const cells = Math.ceil(SQUARE / scale) + 3;
    for (let y = top; y >= top - cells; y--) {
      for (let x = left; x <= left + cells; x++) {
        const isGround = hasCell(ground, x, y);
        if (isGround && !this.#isLittered({ x, y })) continue;
        const choices = isGround ? this.#litter : this.#obstacles;
        const sprite = choices[Math.floor(noise(x, y, 3) * choices.length)];
        const scatter = isGround ? 0.3 : this.#landscape.scatter;
        const pixel = (at: number, salt: number): number =>
          Math.round((at + 0.5 + scatter * (2 * noise(x, y, salt) - 1)) * scale);
        if (sprite) stamp(context, sprite, { x: pixel(x, 4), y: -pixel(y, 5) });
      }
    }
  }
}
