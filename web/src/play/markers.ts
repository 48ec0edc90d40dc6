import { BAD, GOLD, GOOD, WHITE } from "../skirmish/art/palette.ts";
import type { Command } from "../skirmish/command.ts";
import type { Lens } from "../skirmish/draw/lens.ts";
import type { Point } from "../skirmish/geometry.ts";
import { RADIUS } from "../skirmish/kinds.ts";
import type { State, Unit } from "../skirmish/state.ts";

const LASTS_MS = 550;

interface Marker {
  at: Point;
  radius: number;
  colour: string;
  ageMs: number;
}

/** Rings that close on where an order was given, at once, whatever the network is doing. */
export class Markers {
  #markers: Marker[] = [];

  add(command: Command, state: State, selected: readonly Unit[]): void {
    const mark = (at: Point, radius: number, colour: string): void => {
      this.#markers.push({ at, radius, colour, ageMs: 0 });
    };
    switch (command.type) {
      case "move":
      case "attack_move":
        mark(command.to, 0.3, command.type === "move" ? GOOD : BAD);
        break;
      case "attack": {
        const target = state.units.get(command.target);
        if (target) mark(target.at, RADIUS[target.kind] + 0.2, BAD);
        break;
      }
      case "stop":
      case "hold":
        for (const { at, kind } of selected) mark(at, RADIUS[kind], WHITE);
        break;
      case "cast":
      case "build":
        mark(command.at, 0.3, GOLD);
        break;
      case "train":
      // It has no place. Its button counts it.
    }
  }

  advance(elapsedMs: number): void {
    for (const marker of this.#markers) marker.ageMs += elapsedMs;
    this.#markers = this.#markers.filter(({ ageMs }) => ageMs < LASTS_MS);
  }

  draw(lens: Lens): void {
    for (const { at, radius, colour, ageMs } of this.#markers) {
      const left = 1 - ageMs / LASTS_MS;
      lens.circle(at, radius + 0.8 * left ** 2, 0.6).stroke(colour, 3, Math.min(1, 2 * left));
      lens.circle(at, 0.14, 0.6).fill(colour, left);
    }
  }
}
