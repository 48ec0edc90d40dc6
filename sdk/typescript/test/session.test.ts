import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { toUtf8 } from "../src/bytes.ts";
import { Timeline } from "../src/index.ts";
import { notebook, PERIOD_MS, playing } from "./table.ts";

test("commands land once and in order though a fifth of the packets are dropped", () => {
  const table = playing();
  table.loss = 0.2;
  for (const letter of "abcdefghijklmnopqrstuvwxyz") {
    table.session.send(toUtf8(letter));
    table.run(70);
  }
  table.run(8000);
  assert.equal(table.session.play?.view()?.current, "abcdefghijklmnopqrstuvwxyz");
});

test("the view moves evenly", () => {
  const table = playing();
  const position = () => {
    const { frame, fraction } = table.session.play?.view() ?? assert.fail();
    return frame + fraction;
  };
  for (let step = 0; step < 200; step++) {
    const before = position();
    table.run(10);
    assert.ok(Math.abs(position() - before - 10 / PERIOD_MS) < 0.06);
  }
});

test("a command is predicted at once, and the confirmed game does not see it", () => {
  const { session } = playing();
  session.send(toUtf8("a"));
  assert.equal(session.play?.predictedView()?.current, "a");
  assert.equal(session.play.view()?.current, "");
});

test("prediction does not run on in a pause", () => {
  const table = playing();
  table.pause();
  table.run(5000);
  assert.ok((table.session.play?.predictedView()?.frame ?? Infinity) <= table.log.length + 3);
});

test("with no poll, every frame is run and hashed", () => {
  const table = playing();
  table.isPolled = false;
  table.run(10_000);
  assert.deepEqual(
    table.reports.flatMap((report) => (report.case === "hash" ? [report.value.frame] : [])),
    table.log.map((_, index) => index + 1),
  );
});

test("a failover takes frames back, and their commands land again", () => {
  const table = playing();
  const frame = table.log.length;
  table.session.send(toUtf8("a"));
  table.run(500);
  const framesLost = table.log.splice(frame).length;
  table.nextCommand = 0;
  table.moves = [{ epoch: 1, frame }];
  table.session.handle({ kind: "closed" });
  table.session.send(toUtf8("b"));
  table.run(1000);
  assert.deepEqual(table.session.events.take().at(-1), { kind: "moved", framesLost });
  assert.equal(table.session.play?.view()?.current, "ab");
});

test("silence is a reconnect, and two minutes of it a failure", () => {
  const table = playing();
  table.loss = 1;
  table.run(3100);
  assert.equal(table.session.status, "reconnecting");
  table.run(120_000);
  assert.equal(table.session.error?.code, "unreachable");
});

test("chat and a pause in the first seconds of a cut arrive once after the reconnect", () => {
  for (const loss of [1, 0]) {
    const table = playing();
    table.loss = loss;
    table.isDeaf = true;
    table.run(1000);
    table.session.chat("all", "brb");
    table.session.request("pause");
    table.run(4000);
    table.loss = 0;
    table.isDeaf = false;
    table.run(6000);
    const requests = table.reports.filter((it) => it.case === "chat" || it.case === "request");
    assert.deepEqual(
      requests.map((it) => it.case),
      ["chat", "request"],
    );
    table.session.close();
    assert.deepEqual(table.session.events.take(), [{ kind: "started" }]);
  }
});

test("closing tells of each request that the server has not answered", () => {
  const table = playing();
  table.session.events.take();
  table.loss = 1;
  table.session.chat("all", "gg");
  table.session.surrender();
  table.run(100);
  table.session.close();
  const unanswered = { kind: "declined", reason: "unanswered" };
  assert.deepEqual(table.session.events.take(), [unanswered, unanswered]);
});

test("the input budget is the match's, and shows what is left as it refills", () => {
  const table = playing();
  const left = () => table.session.inputBudget?.leftBytes;
  assert.equal(left(), 6000);
  for (let count = 0; count < 10; count++) table.session.send(new Uint8Array(92));
  assert.equal(left(), 5000);
  table.run(2050);
  assert.equal(left(), 5200);
  table.session.events.take();
  table.session.send(new Uint8Array(2000));
  const command = table.session.send(new Uint8Array(2001));
  assert.deepEqual(table.session.events.take(), [{ kind: "refused", command, reason: "tooLarge" }]);
});

test("half a minute of input at 60 Hz is kept through an outage", () => {
  const table = playing();
  table.session.events.take();
  table.loss = 1;
  for (let count = 0; count < 1800; count++) table.session.send(new Uint8Array(16));
  assert.deepEqual(table.session.events.take(), []);
});

test("a snapshot with no end is cut off, and so is one that inflates too far", () => {
  const bomb = deflateRawSync(new Uint8Array(33 << 20));
  for (const whole of [new Uint8Array((8 << 20) + 1), bomb]) {
    const table = playing();
    for (let offset = 0; offset < whole.length; offset += 16_384) {
      const bytes = whole.subarray(offset, offset + 16_384);
      table.notify({ case: "snapshot", value: { offset, bytes, isDeflated: whole === bomb } });
    }
    table.run(30_000);
    assert.match(table.session.error?.message ?? "", /snapshot is too large/);
  }
});

test("a timeline keeps to its budget, and seeks back in a game that cannot save", () => {
  let now = 0;
  const payload = toUtf8("x");
  const timeline = new Timeline({
    setup: { seed: 0n, frameRate: 15, config: "", seats: [] },
    simulation: { ...notebook(), save: () => undefined },
    frames: Array.from({ length: 100 }, (_, number) => ({
      number: number + 1,
      entries: [{ kind: "command", seat: 0, number, payload } as const],
    })),
    picture: (game) => game.describe().length,
    clock: () => now++,
  });
  timeline.seek(100);
  assert.deepEqual([timeline.poll(8), timeline.frame], [false, 8]);
  timeline.poll(Infinity);
  timeline.seek(40.25);
  timeline.poll(Infinity);
  const view = { previous: 40, previousFrame: 40, current: 41, frame: 41, fraction: 0.25 };
  assert.deepEqual(timeline.view(), view);
});
