// The page finds an obstacle exactly when the game would ignore the order.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cellOf, centreOf, squareRound } from "../src/skirmish/cells.ts";
import {
  looksOpen,
  obstacleAtSite,
  obstacleToBuild,
  obstacleToCast,
  obstacleToTrain,
} from "../src/skirmish/obstacles.ts";
import { Table } from "./table.ts";

const SITE = { x: -31.5, y: -38.5 };

function agrees(obstacle: string | undefined, isObeyed: boolean, expected?: RegExp): void {
  assert.equal(isObeyed, expected === undefined);
  if (expected) assert.match(obstacle ?? "", expected);
  else assert.equal(obstacle, undefined);
}

for (const style of ["lanes", "caves", "rooms"]) {
  test(`the placement ghost agrees with the game, cell by cell, in ${style}`, async () => {
    const table = await Table.start({ map: { style, size: 64 } });
    // In the middle, the hero alone lends its range to some cells, and towers to others.
    table.send({ type: "move", units: "hero", to: { x: -4, y: -4 } });
    table.run(70);
    const { state } = table;
    const verdicts = squareRound(cellOf(table.find("mage").at), 14).map((site) => {
      const at = centreOf(site);
      const obstacle = obstacleAtSite(state, 0, at);
      assert.equal(table.obeys({ type: "build", at }), !obstacle, `at ${at.x}, ${at.y}`);
      return obstacle?.split(":")[0] ?? "Fine";
    });
    assert.deepEqual([...new Set(verdicts)].sort(), ["Fine", "No room", "Too far"]);
  });
}

test("building needs gold, and stops at the limit", async () => {
  const table = await Table.start({ gold: { starting: 195 }, barracks: { max_per_seat: 1 } });
  const check = (at: typeof SITE, expected?: RegExp) =>
    agrees(obstacleToBuild(table.state, 0), table.obeys({ type: "build", at }), expected);
  check(SITE, /gold: 5 more/);
  table.run(15);
  check(SITE);
  table.send({ type: "build", at: SITE });
  check({ x: -38.5, y: -31.5 }, /only 1 barracks/);
});

for (const [config, expected] of [
  [{ gold: { starting: 260 } }, /gold: 50 more/],
  [{ gold: { starting: 999 }, barracks: { max_queue: 1 } }, /queue is full/],
  [{ gold: { starting: 999 }, barracks: { max_troops: 4 } }, /limit of 4/],
] as const) {
  test(`training needs barracks, and then stops with ${String(expected)}`, async () => {
    const table = await Table.start(config);
    const train = { type: "train", troop: "archer" } as const;
    const check = (reason?: RegExp) =>
      agrees(obstacleToTrain(table.state, 0, "archer"), table.obeys(train), reason);
    check(/no barracks/);
    table.send({ type: "build", at: SITE });
    check();
    table.send(train);
    check(expected);
  });
}

test("a cast waits for its cooldown, to the frame, and for mana", async () => {
  const table = await Table.start({ heroes: { mana: 120, mana_per_second: 0, base_percent: 0 } });
  const cast = (slot: 0 | 1) => ({ type: "cast", slot, at: { x: 0, y: 0 } }) as const;
  const check = (slot: 0 | 1, expected?: RegExp) =>
    agrees(obstacleToCast(table.state, 0, slot), table.obeys(cast(slot)), expected);
  check(1);
  table.send(cast(0));
  check(1, /mana: 25 more/);
  table.run(73);
  check(0, /Fireball is ready in 1 s/);
  table.run(1);
  check(0);
});

test("barracks in the fog leave no mark on the enemy's ghost", async () => {
  const table = await Table.start({});
  table.send({ type: "build", at: SITE });
  table.run(2);
  const looks = [0, 1].map((seat) => looksOpen(table.state, seat, cellOf(SITE)));
  assert.deepEqual(looks, [false, true]);
});
