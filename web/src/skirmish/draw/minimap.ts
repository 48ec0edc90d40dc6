import { INK, LIVERY, WHITE } from "../art/palette.ts";
import { LANDSCAPES } from "../art/scenery.ts";
import type { Camera } from "../camera.ts";
import { centreOf } from "../cells.ts";
import type { Point } from "../geometry.ts";
import { type Kind, WILD, isBuilding, isHero } from "../kinds.ts";
import type { Scene } from "../scene.ts";
import { FOG_TILE, type State } from "../state.ts";
import type { Fog } from "./fog.ts";
import { contextOf, fitToScreen, offscreen } from "./surface.ts";
import { paintGround, traceLanes } from "./terrain.ts";

/** The radius of a unit's dot, in hundredths of the minimap's side. */
function dotOf(kind: Kind): number {
  if (isHero(kind)) return 2.3;
  return isBuilding(kind) ? { base: 3.6, barracks: 1.8, tower: 1.6 }[kind] : 0.9;
}

export class Minimap {
  readonly #context: CanvasRenderingContext2D;
  #backdrop: HTMLCanvasElement | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.#context = contextOf(canvas, false);
  }

  /** The side is in CSS pixels. */
  draw(scene: Scene, fog: Fog, camera: Camera, side: number): void {
    const [context, { state }] = [this.#context, scene];
    const { size } = state.map.ground;
    fitToScreen(context.canvas, side, side);
    const { width } = context.canvas;
    if (this.#backdrop?.width !== width) this.#backdrop = paintBackdrop(state, width);
    context.resetTransform();
    context.drawImage(this.#backdrop, 0, 0);
    context.setTransform(width / size, 0, 0, width / size, width / 2, width / 2);
    const rimmed = size + 2 * FOG_TILE;
    context.drawImage(fog.canvas, -rimmed / 2, -rimmed / 2, rimmed, rimmed);

    const hundredth = size / 100;
    context.lineWidth = 0.6 * hundredth;
    for (const { site, beasts } of state.camps) {
      if (beasts > 0) this.#dot(centreOf(site), WILD, 1.3 * hundredth, INK);
    }
    const heroes = scene.figures.filter(({ unit }) => isHero(unit.kind));
    const others = scene.figures.filter(({ unit }) => !isHero(unit.kind) && unit.side !== WILD);
    for (const { unit, at } of [...others, ...heroes]) {
      const isLoud = isHero(unit.kind) || (isBuilding(unit.kind) && scene.alarms.has(unit.id));
      const rim = isLoud ? WHITE : isBuilding(unit.kind) ? INK : undefined;
      this.#dot(at, unit.side, dotOf(unit.kind) * hundredth, rim);
    }
    const [from, to] = camera.shown();
    context.strokeStyle = "#ffffffc0";
    context.strokeRect(from.x, -from.y, to.x - from.x, from.y - to.y);
  }

  #dot({ x, y }: Point, side: keyof typeof LIVERY, radius: number, rim?: string): void {
    const [context, tip] = [this.#context, radius * 1.35];
    context.beginPath();
    if (side === 1) {
      context.moveTo(x - tip, -y);
      context.lineTo(x, -y - tip);
      context.lineTo(x + tip, -y);
      context.lineTo(x, -y + tip);
      context.closePath();
    } else {
      context.arc(x, -y, radius, 0, 2 * Math.PI);
    }
    context.fillStyle = LIVERY[side].main;
    context.fill();
    if (!rim) return;
    context.strokeStyle = rim;
    context.stroke();
  }
}

function paintBackdrop(state: State, width: number): HTMLCanvasElement {
  const [context, { size }] = [offscreen(width), state.map.ground];
  context.drawImage(paintGround(state), 0, 0, width, width);
  context.setTransform(width / size, 0, 0, width / size, width / 2, width / 2);
  traceLanes(context, state);
  [context.strokeStyle, context.lineWidth] = [LANDSCAPES[state.rules.map.style].road, 2];
  context.stroke();
  return context.canvas;
}
