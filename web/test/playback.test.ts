import assert from "node:assert/strict";
import { test } from "node:test";

import { Timeline } from "@tickwarden/client";

import { Playback } from "../src/viewer/playback.ts";
import { build, setupWith } from "./table.ts";

/** A match at 15 frames a second, with a clock that stands still so that no poll is cut short. */
async function cued(length: number) {
  const simulation = await build.instantiate();
  const timeline = new Timeline({
    setup: setupWith(),
    simulation,
    picture: Object,
    clock: () => 0,
  });
  const growTo = (last: number) =>
    timeline.append(Array.from({ length: last }, (_, at) => ({ number: at + 1, entries: [] })));
  growTo(length);
  return { playback: new Playback(timeline), timeline, growTo };
}

test("it plays at its speed, stops at the end, and plays again from the start", async () => {
  const { playback, timeline } = await cued(100);
  playback.changeSpeed(2);
  playback.advance(1000);
  assert.equal(timeline.frame, 60);
  playback.advance(1000);
  playback.advance(0);
  assert.deepEqual([timeline.frame, playback.isPlaying], [100, false]);
  playback.toggle();
  playback.advance(0);
  assert.deepEqual([timeline.frame, playback.isPlaying], [0, true]);
});

test("a pause is on a whole frame, and steps go one each way", async () => {
  const { playback, timeline } = await cued(100);
  playback.advance(500);
  playback.toggle();
  playback.advance(1000);
  assert.equal(timeline.position, 8);
  playback.step(-1);
  playback.advance(1000);
  assert.equal(timeline.frame, 7);
});

test("following waits for a cushion of frames, and jumps when it is far behind", async () => {
  const { playback, timeline, growTo } = await cued(0);
  playback.isGrowing = true;
  playback.follow();
  playback.advance(200);
  growTo(10);
  playback.advance(200);
  assert.deepEqual([timeline.frame, playback.isWaiting], [0, true]);
  growTo(30);
  playback.advance(200);
  assert.deepEqual([timeline.frame, playback.isWaiting], [3, false]);
  growTo(300);
  playback.advance(0);
  assert.equal(timeline.frame, 278);
});

test("a spectator who seeks back stays there, until it has caught up", async () => {
  const { playback, timeline } = await cued(300);
  playback.isGrowing = true;
  playback.follow();
  playback.seek(15);
  playback.advance(0);
  playback.advance(1000);
  assert.deepEqual([timeline.frame, playback.isFollowing], [30, false]);
  playback.setSpeed(16);
  playback.advance(2000);
  playback.advance(0);
  assert.deepEqual([playback.isFollowing, playback.speed], [true, 1]);
});

test("a frame that the delay still holds back is waited for", async () => {
  const { playback, timeline, growTo } = await cued(10);
  playback.isGrowing = true;
  playback.pauseAt(50);
  playback.advance(1000);
  assert.deepEqual([timeline.frame, playback.awaited], [10, 50]);
  growTo(80);
  playback.advance(1000);
  assert.deepEqual([timeline.frame, playback.awaited], [50, undefined]);
});
