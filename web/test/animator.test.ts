import assert from "node:assert/strict";
import { test } from "node:test";

import { Animator } from "../src/skirmish/animator.ts";
import { fateEffects } from "../src/skirmish/effects.ts";
import { type Point, blend, distance } from "../src/skirmish/geometry.ts";
import type { Scene } from "../src/skirmish/scene.ts";
import { type State, type Unit, type Viewpoint, seesPoint } from "../src/skirmish/state.ts";
import { Table, still } from "./table.ts";

const DISPLAY_FRAME_MS = 16;

function sceneOf(state: State, viewpoint: Viewpoint): Scene {
  return new Animator().advance({ view: still(state), viewpoint }, 0);
}

function placeOf({ figures }: Scene, { id }: Unit): Point {
  const figure = figures.find(({ unit }) => unit.id === id);
  assert.ok(figure);
  return figure.at;
}

function changed(state: State, unit: Unit, at: Point | undefined): State {
  const units = new Map(state.units);
  if (at) units.set(unit.id, { ...unit, at });
  else units.delete(unit.id);
  return { ...state, units };
}

test("a scene has exactly the enemies that the game lets a seat name as targets", async () => {
  const table = await Table.start();
  table.run(330);
  const shown = new Set(sceneOf(table.state, 0).figures.map(({ unit }) => unit.id));
  const enemies = [...table.state.units.values()].filter(({ side }) => side !== 0);
  for (const { id } of enemies) {
    assert.equal(shown.has(id), table.obeys({ type: "attack", units: "hero", target: id }));
  }
  const soldiers = enemies.filter(({ kind }) => kind === "soldier");
  assert.equal(new Set(soldiers.map(({ id }) => shown.has(id))).size, 2);
});

test("fog hides an enemy's shots, and the flash of its cast", async () => {
  const table = await Table.start();
  const before = table.state;
  table.send({ type: "cast", slot: 0, at: { x: 0, y: 0 } }, 1);
  const counts = ([0, 1, undefined] as const).map((viewpoint) => {
    const animator = new Animator();
    animator.advance({ view: still(before), viewpoint }, 0);
    const { shots, effects } = animator.advance({ view: still(table.state), viewpoint }, 0);
    return shots.length + effects.length;
  });
  assert.deepEqual(counts, [0, 2, 2]);
});

test("a walking unit is between its two frames, and smoothing does not hold it back", async () => {
  const [table, animator] = [await Table.start(), new Animator()];
  table.send({ type: "move", units: "hero", to: { x: -28, y: -28 } });
  for (let frame = 0; frame < 5; frame++) {
    const [previous, from] = [table.state, table.find("mage")];
    table.run(1);
    const [current, to] = [table.state, table.find("mage")];
    assert.ok(distance(from.at, to.at) > 0.2);
    for (const fraction of [0.25, 0.5, 0.75, 1]) {
      const view = { ...still(current), previous, fraction };
      const scene = animator.advance({ view, confirmed: previous, viewpoint: 0 }, 17);
      assert.ok(distance(placeOf(scene, to), blend(from.at, to.at, fraction)) < 0.01);
    }
  }
});

test("a short correction is eased in, and a long one jumps", async () => {
  const [table, animator] = [await Table.start(), new Animator()];
  const [confirmed, hero] = [table.state, table.find("mage")];
  const shownAt = (offset: number): number => {
    const view = still(changed(confirmed, hero, { ...hero.at, x: hero.at.x + offset }));
    const scene = animator.advance({ view, confirmed, viewpoint: 0 }, DISPLAY_FRAME_MS);
    return placeOf(scene, hero).x - hero.at.x;
  };
  shownAt(0);
  const [first = 0, ...later] = Array.from({ length: 30 }, () => shownAt(1));
  assert.ok(first > 0.05 && first < 0.4);
  assert.ok((later.at(-1) ?? 0) > 0.99);
  assert.equal(Math.round(1000 * shownAt(10)), 10_000);
});

test("a unit falls when its death is confirmed, and not when it is predicted", async () => {
  const [table, animator] = [await Table.start(), new Animator()];
  const [alive, rider] = [table.state, table.find("rider")];
  const dead = changed(alive, rider, undefined);
  const show = (predicted: State, confirmed: State) => {
    const scene = animator.advance({ view: still(predicted), confirmed, viewpoint: 0 }, 0);
    const stands = scene.figures.some(({ unit }) => unit.id === rider.id);
    return [stands, scene.effects.map(({ type }) => type)];
  };
  assert.deepEqual(show(alive, alive), [true, []]);
  assert.deepEqual(show(dead, alive), [true, []]);
  assert.deepEqual(show(dead, dead), [false, ["fall"]]);
});

test("in a streamed match only one's own units are drawn from the prediction", async () => {
  const table = await Table.start({ waves: { first_ms: 100 } });
  table.send({ type: "move", units: "hero", to: { x: 0, y: 0 } });
  table.run(10);
  const confirmed = await table.viewOf(0);
  table.run(3);
  const predicted = await table.viewOf(0);
  const moment = { view: still(predicted), confirmed, others: still(confirmed), seat: 0 };
  const { figures } = new Animator().advance({ ...moment, viewpoint: 0 }, 16);
  assert.equal(figures.length, confirmed.units.size);
  const isAhead = figures.filter(({ unit, at }) => at.x !== confirmed.units.get(unit.id)?.at.x);
  const hasMoved = figures.filter(({ unit, at }) => at.x !== predicted.units.get(unit.id)?.at.x);
  assert.deepEqual(new Set(isAhead.map(({ unit }) => unit.owner)), new Set([0]));
  assert.deepEqual(new Set(hasMoved.map(({ unit }) => unit.owner)), new Set([undefined]));
});

test("a unit that goes from a view is shown to fall only if it cannot have left sight", async () => {
  const table = await Table.start();
  const after = await table.viewOf(0);
  const falls = (at: Point): boolean => {
    const enemy = { ...table.find("archer", 1), id: 999, at };
    const before = { ...after, units: new Map([...after.units, [enemy.id, enemy]]) };
    const change = { before, after, viewpoint: 0 as const, now: 0, areViews: true };
    return fateEffects(change, 0).some(({ type }) => type === "fall");
  };
  const { at } = table.find("mage");
  let edge = at;
  while (seesPoint(after, 0, { ...edge, x: edge.x + 0.5 })) edge = { ...edge, x: edge.x + 0.5 };
  assert.deepEqual([falls(at), falls(edge)], [true, false]);
});
