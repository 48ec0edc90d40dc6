import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { readReplay } from "@tickwarden/client";

import { readState } from "../src/skirmish/read-state.ts";
import { Table, build } from "./table.ts";

for (const name of ["lanes-2v2", "caves-1v1", "rooms-5v5"]) {
  test(`the states of ${name} are read, and nobody has more health than its most`, async () => {
    const file = await readFile(new URL(`../../replays/${name}.twr`, import.meta.url));
    const [{ header, frames, result }, game] = [readReplay(file), await build.instantiate()];
    game.start(header.setup);
    let grownAndUnhurt = 0;
    for (const frame of frames.slice(0, result?.frames)) {
      game.step(frame);
      if (frame.number % 50 !== 0) continue;
      const { units, rules } = readState(game.describe());
      for (const { kind, health, maxHealth } of units.values()) {
        assert.ok(health > 0 && health <= maxHealth, `${kind}: ${health} of ${maxHealth}`);
        grownAndUnhurt += Number(health === maxHealth && health > rules.units[kind].health);
      }
    }
    assert.ok(grownAndUnhurt > 0);
  });
}

const good = (await Table.start()).game.describe();

for (const [from, to, message] of [
  [good, "null", /expected an object/],
  [good, '{"board": []}', /^rules: expected an object/],
  ['"ground":{"size":96', '"ground":{"size":1000000000', /^map\.ground\.size: /],
  ['"ground":{"size":96', '"ground":{"size":98', /^map\.ground: expected a bit for each/],
  ['"x":"-36.5"', '"x":"NaN"', /^units\.position\.0\.x: /],
  ['"value":"base"', '"value":"constructor"', /^units\.kind\.0\.value: /],
  ['"health":[3600,', '"health":[', /^units: expected every component/],
  ['"frame_rate":15', '"frame_rate":0', /^clock\.frame_rate: /],
] as const) {
  test(`a state with ${to} is refused, by the name of its field`, () => {
    assert.throws(() => readState(good.replace(from, to)), { message });
  });
}
