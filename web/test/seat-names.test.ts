import assert from "node:assert/strict";
import { test } from "node:test";

import { seatNames } from "../src/console/seat-names.ts";

const seats = [
  { seat: 0, team: 0, player: "p0" },
  { seat: 1, team: 1, player: "p1" },
  { seat: 2, team: 1, player: "", bot: true },
];

test("the lobby's names are used where they are strings", () => {
  const metadata = { lobby: { names: ["Ada", { type: "img", props: {} }, null] } };
  assert.deepEqual(seatNames({ seats, metadata }), ["Ada", "p1", "Bot"]);
});

test("any other metadata leaves the ids", () => {
  for (const metadata of [undefined, null, 7, [], { lobby: null }, { lobby: { names: "Ada" } }]) {
    assert.deepEqual(seatNames({ seats, metadata }), ["p0", "p1", "Bot"]);
  }
});
