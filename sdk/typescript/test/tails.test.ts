import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { concat, toHex, toUtf8, Writer } from "../src/bytes.ts";
import { FrameTags } from "../src/client/frame-tags.ts";
import { FULL_STOP, playing, Table, tagOf } from "./table.ts";

function encoded(frames: readonly Uint8Array[]): Uint8Array {
  return concat(frames.map((frame) => new Writer().varint(frame.length).put(frame).finish()));
}

/** Crashes the server, and has the next one ask for the frames after `stored`. */
function failOver(table: Table, stored: number): void {
  table.crash();
  table.reports.length = 0;
  table.session.events.take();
  table.tailAfter = stored;
  table.center = { state: "running", server: "next", epoch: table.epoch + 1 };
  table.run(1100);
  table.revive();
  table.run(1000);
}

/** The new server goes on after `frame`. */
function goOn(table: Table, frame: number): void {
  table.log.length = frame;
  table.moves.push({ epoch: table.epoch + 1, frame });
  table.tailAfter = undefined;
  table.welcome();
  table.run(500);
}

function handedIn({ reports }: Table) {
  const tails = reports.flatMap((it) => (it.case === "tail" ? [it.value] : []));
  assert.equal(tails.length, 1);
  const parts = reports.flatMap((it) => (it.case === "tailPart" ? [it.value] : []));
  return { tail: tails[0] ?? assert.fail(), parts };
}

function assertTail(table: Table, stored: number, lastFrame: number, epoch = 0): void {
  const { tail, parts } = handedIn(table);
  const log = encoded(table.log.slice(0, lastFrame));
  assert.deepEqual(
    [tail.epoch, tail.lastFrame, toHex(tail.tag), tail.logBytes, toHex(tail.logSha256)],
    [
      epoch,
      lastFrame,
      toHex(tagOf(lastFrame, epoch)),
      log.length,
      createHash("sha256").update(log).digest("hex"),
    ],
  );
  assert.equal(toHex(concat(parts)), toHex(encoded(table.log.slice(stored, lastFrame))));
}

function assertEmptyTail(table: Table): void {
  const { tail, parts } = handedIn(table);
  assert.deepEqual([tail.lastFrame, tail.logBytes, tail.tag.length, parts], [0, 0, 0, []]);
}

function hashedFrames({ reports }: Table): number[] {
  return reports.flatMap((it) => (it.case === "hash" ? [it.value.frame] : []));
}

/** Adds frames with commands of seat 1, of about `kib` KiB in all, and lets the client have them. */
function addLargeFrames(table: Table, kib: number): void {
  for (let number = 0; number < kib; number++) {
    const payload = new Uint8Array(1024).fill(97 + (number % 26));
    table.log.push(new Writer().u8(1).varint(number).varint(1024).put(payload).finish());
  }
  table.run(2000);
}

test("a tail that is in time loses no frame, and the game is not rewound", () => {
  const table = playing();
  assert.ok(table.reports.some((it) => it.case === "loaded" && it.value.followsMoves));
  table.session.send(toUtf8("a"));
  table.run(500);
  const [held, restores] = [table.log.length, table.restores];
  failOver(table, 10);
  assertTail(table, 10, held);
  assert.equal(table.dialled.at(-1), "next");

  table.session.send(toUtf8("b"));
  goOn(table, held);
  assert.deepEqual(table.session.events.take(), [{ kind: "moved", framesLost: 0 }]);
  assert.equal(table.restores, restores);
  assert.equal(table.session.play?.view()?.current, "ab");
});

test("a long tail goes in parts of 16 KiB, though a fifth of the packets are dropped", () => {
  const table = playing();
  addLargeFrames(table, 100);
  const held = table.log.length;
  table.crash();
  table.revive();
  table.tailAfter = 5;
  table.loss = 0.2;
  table.run(30_000);
  assertTail(table, 5, held);
  const lengths = handedIn(table).parts.map(({ length }) => length);
  assert.deepEqual(lengths.slice(0, -1), new Array(6).fill(16_384));
});

test("a welcome stops the tail, of which at most 64 KiB were on their way", () => {
  const table = playing();
  addLargeFrames(table, 400);
  table.crash();
  table.revive();
  table.tailAfter = 5;
  while (table.session.waiting?.cause !== "otherPlayers") table.run(10);
  goOn(table, 5);
  const { length } = concat(handedIn(table).parts);
  assert.ok(length > 0 && length <= 65_536, `${length} bytes were sent`);
  assert.equal(table.session.status, "playing");
});

test("the tail is empty if the server has every tagged frame, or sent no tags", () => {
  const stored = playing();
  failOver(stored, stored.log.length);
  assertEmptyTail(stored);

  const untagged = new Table();
  untagged.sendsTags = false;
  untagged.run(1000);
  failOver(untagged, 3);
  assertEmptyTail(untagged);
});

test("a client whose game has not loaded answers with an empty tail", () => {
  const table = new Table({ isReady: false });
  table.tailAfter = 7;
  table.run(100);
  assertEmptyTail(table);
});

test("the tail ends at the highest tag whose frame is held, in whatever order tags came", () => {
  const table = playing();
  const held = table.log.length;
  table.sendsTags = false;
  table.sendTags(held + 1000, held + 4, held + 2);
  table.run(500);
  table.sendTags(held + 3);
  failOver(table, 3);
  assertTail(table, 3, held + 4);
});

test("a tag whose frame was lost does not count until the frame is sent again", () => {
  for (const isRepeated of [false, true]) {
    const table = playing();
    const held = table.log.length;
    table.sendsTags = false;
    table.isDeaf = true;
    table.run(100);
    table.isDeaf = false;
    table.sendTags(held + 2);
    if (isRepeated) table.run(1000);
    failOver(table, 3);
    assertTail(table, 3, isRepeated ? held + 2 : held);
  }
});

test("early tags are bounded, and end with their connection", () => {
  const tags = new FrameTags();
  const early = Array.from({ length: 2000 }, (_, at) => ({ frame: at + 1, tag: tagOf(at, 0) }));
  tags.add(early, 0);
  tags.add([], 2000);
  assert.equal(tags.newest?.frame, 1024);
  tags.add([{ frame: 2001, tag: tagOf(2001, 0) }], 2000);
  tags.connected(1);
  tags.add([], 2001);
  assert.deepEqual([tags.newest.frame, tags.newest.epoch], [1024, 0]);
});

test("a tag keeps its own epoch, and is dropped with its frame", () => {
  const table = playing();
  const first = table.log.length;
  failOver(table, 3);
  table.sendsTags = false;
  goOn(table, first);
  failOver(table, 3);
  assertTail(table, 3, first, 0);

  table.sendsTags = true;
  goOn(table, first);
  failOver(table, 3);
  assertTail(table, 3, table.log.length, 2);

  table.sendsTags = false;
  goOn(table, table.log.length - 1);
  failOver(table, 3);
  assertEmptyTail(table);
});

test("after a move the last 256 hashes and the claim are sent again", () => {
  for (const hashedThrough of [0, 300]) {
    const table = playing();
    table.run(15_000);
    table.session.send(toUtf8(FULL_STOP));
    table.run(500);
    const last = table.session.play?.ending?.frame ?? assert.fail();
    failOver(table, 3);
    table.hashedThrough = hashedThrough;
    goOn(table, table.log.length);
    const length = Math.min(last - hashedThrough, 256);
    assert.deepEqual(
      hashedFrames(table),
      Array.from({ length }, (_, index) => last - length + 1 + index),
    );
    const claim = table.reports.at(-1);
    assert.equal(claim?.case === "claim" && claim.value.frame, last);
  }
});

test("no hash from before a repair is sent again", () => {
  const table = playing();
  const before = hashedFrames(table).at(-1) ?? assert.fail();
  table.notify({ case: "repair", value: { number: 1, divergedAt: 5 } });
  table.run(1000);
  failOver(table, 3);
  goOn(table, table.log.length);
  const first = hashedFrames(table)[0] ?? assert.fail();
  assert.ok(first > before && first <= before + 2, `the first was of frame ${first}`);
});
