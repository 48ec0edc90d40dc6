import assert from "node:assert/strict";
import { test } from "node:test";

import { encode } from "../src/skirmish/command.ts";
import { distance } from "../src/skirmish/geometry.ts";
import { SLOTS, TROOPS } from "../src/skirmish/kinds.ts";
import { MAX_SLOTS, armyOf, playerOf, unitId, unitsOf } from "../src/skirmish/state.ts";
import { Table } from "./table.ts";

const RICH = { gold: { starting: 5000 } };
const SITE = { x: -31.5, y: -38.5 };

test("a command has the bytes that the game's page gives", () => {
  const bytes = encode({ type: "move", units: "hero", to: { x: 0.01, y: -0.01 } });
  assert.deepEqual([...bytes], [0, 0, 2, 1]);
});

test("an id is its slot and its generation, each as a varint", () => {
  const id = unitId({ index: 300, generation: MAX_SLOTS });
  assert.deepEqual([...encode({ type: "hold", units: [id] })], [4, 3, 1, 172, 2, 128, 128, 4]);
});

for (const type of ["move", "attack_move"] as const) {
  test(`${type} sends the hero, and nobody else, to the point`, async () => {
    const [table, to] = [await Table.start(), { x: -30.25, y: -33.75 }];
    table.send({ type, units: "hero", to });
    assert.deepEqual(table.find("mage").order, { type, to });
    assert.equal(table.find("archer").order.type, "idle");
    table.run(30);
    assert.ok(distance(table.find("mage").at, to) < 0.5);
  });
}

test("hold reaches the army, and stop only the listed units", async () => {
  const table = await Table.start();
  const orders = () => unitsOf(table.state, 0).map(({ kind, order }) => `${kind} ${order.type}`);
  table.send({ type: "hold", units: "army" });
  assert.deepEqual(orders(), ["mage idle", "spearman hold", "archer hold", "rider hold"]);
  table.send({ type: "stop", units: [table.find("rider").id, table.find("spearman").id] });
  assert.deepEqual(orders(), ["mage idle", "spearman idle", "archer hold", "rider idle"]);
});

test("attack names its target", async () => {
  const table = await Table.start();
  const target = table.find("tower", 1).id;
  table.send({ type: "attack", units: "hero", target });
  assert.equal(table.find("mage").order.type, "attack");
  assert.equal(table.find("mage").target, target);
});

for (const slot of SLOTS) {
  test(`cast uses slot ${slot} alone`, async () => {
    const table = await Table.start();
    table.send({ type: "cast", slot, at: { x: -28, y: -28 } });
    const used = playerOf(table.state, 0).ready_at.map((time) => time > 0);
    assert.deepEqual(used, [slot === 0, slot === 1, slot === 2]);
  });
}

test("barracks stand where they are built, and train and rally as they are told", async () => {
  const table = await Table.start({ ...RICH, barracks: { build_ms: 100 } });
  table.send({ type: "build", at: SITE });
  assert.deepEqual(table.find("barracks").at, SITE);

  const queue = TROOPS.toReversed();
  for (const troop of queue) table.send({ type: "train", troop });
  assert.deepEqual(playerOf(table.state, 0).barracks[0]?.queue, queue);

  const to = { x: -20, y: -20 };
  table.send({ type: "move", units: "barracks", to });
  table.run(110);
  const rallied = armyOf(table.state, 0).filter(({ order }) => order.type === "move");
  assert.deepEqual(
    rallied.map(({ kind, order }) => [kind, order]),
    [["rider", { type: "move", to }]],
  );
});
