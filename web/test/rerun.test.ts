import assert from "node:assert/strict";
import { test } from "node:test";

import type { MatchResult } from "@tickwarden/client";

import { contradicts } from "../src/viewer/rerun.ts";

test("a result is held against the places that its frames give", () => {
  const verdicts = (outcome: string, winning_team?: number) =>
    [[1, 2], [2, 1], [1, 1], undefined].map((places) =>
      contradicts({ outcome, winning_team } as MatchResult, places),
    );
  assert.deepEqual(verdicts("win", 0), [false, true, true, true]);
  assert.deepEqual(verdicts("loss"), [true, true, true, false]);
  assert.deepEqual(verdicts("draw"), [true, true, false, true]);
  assert.deepEqual(verdicts("inconclusive"), [false, false, false, false]);
});
