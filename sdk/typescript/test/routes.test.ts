import assert from "node:assert/strict";
import { test } from "node:test";
import { toUtf8 } from "../src/bytes.ts";
import { Client } from "../src/index.ts";
import { until } from "./fleet.ts";
import { FULL_STOP, playing, Table } from "./table.ts";

const HEARD = { state: "running", server: "server", epoch: 0 };
const MOVED = { state: "running", server: "next", epoch: 1 };
/** That of the protocol's test vectors, for seat 1 of the match `m1`. */
const TICKET =
  "tw1.CgJtMRIKc2tpcm1pc2hAMRgBIhAgISIjJCUmJygpKissLS4vKiAAAQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0e" +
  "HzIOMTI3LjAuMC4xOjc3MDE6FWh0dHA6Ly8xMjcuMC4wLjE6NzcwMLqbmUQ";

function waitingFor(cause: unknown, seconds: unknown = 600): object {
  return { ...HEARD, waiting: { cause, gives_up_in_s: seconds } };
}

/** The cause, and both times to the nearest second. */
function waitOf({ session: { waiting } }: Table) {
  const seconds = (ms: number) => Math.round(ms / 1000);
  return waiting && [waiting.cause, seconds(waiting.elapsedMs), seconds(waiting.givesUpInMs)];
}

/** A table whose game has ended, and whose closing the center has not stored. */
function ending(): Table {
  const table = playing();
  table.session.send(toUtf8(FULL_STOP));
  table.run(500);
  table.close(false);
  table.run(100);
  assert.deepEqual([table.session.status, table.session.waiting], ["ending", undefined]);
  return table;
}

test("after 1 s of silence it asks twice a second, and keeps its connection", () => {
  const table = playing();
  table.center = HEARD;
  table.isDeaf = true;
  table.run(2200);
  assert.deepEqual(
    table.routeRequests.map(({ at }) => at),
    [1960, 2460, 2960],
  );
  table.isDeaf = false;
  table.run(3000);
  assert.deepEqual([table.routeRequests.length, table.dialled], [3, ["server"]]);
  assert.equal(table.session.status, "playing");
});

test("a newer route is followed at once, though the old connection still stands", () => {
  const table = playing();
  table.center = MOVED;
  table.isDeaf = true;
  table.run(1100);
  assert.deepEqual(table.dialled, ["server", "next"]);
  assert.equal(table.session.waiting?.cause, "newServer");
});

test("a check-in goes at once, and while one is open only the newest proof is kept", () => {
  const table = playing();
  table.center = waitingFor("cut_off");
  table.isCenterHolding = true;
  for (const proof of [[1], [2], [3], [], new Array<number>(65).fill(4)]) {
    table.notify({ case: "checkIn", value: Uint8Array.from(proof) });
    table.run(20);
  }
  table.isCenterHolding = false;
  table.run(2000);
  assert.deepEqual(
    table.routeRequests.map(({ at, proof = [] }) => [at, ...proof]),
    [
      [1000, 1],
      [1100, 3],
    ],
  );
  assert.deepEqual([table.session.status, table.session.waiting], ["playing", undefined]);

  table.center = MOVED;
  table.notify({ case: "checkIn", value: Uint8Array.of(5) });
  table.run(20);
  assert.equal(table.dialled.at(-1), "next");
});

test("a 401 or a match that is over is ignored while the server is heard", () => {
  for (const center of [401, { state: "finished" }]) {
    const table = playing();
    table.center = center;
    table.notify({ case: "checkIn", value: Uint8Array.of(1) });
    table.run(5000);
    table.crash();
    table.revive();
    table.run(1000);
    assert.equal(table.session.status, "playing");
  }
});

test("a ticket that has worked outlasts a 401 for fifteen seconds", () => {
  for (const [downMs, isPlaying] of [
    [10_000, true],
    [20_000, false],
  ] as const) {
    const table = playing();
    table.center = 401;
    table.crash();
    table.run(downMs);
    table.revive();
    table.run(4000);
    assert.equal(table.session.status === "playing", isPlaying);
  }
});

test("each answer of the center gives its cause and its time limit", () => {
  const cases: [Table["center"], string, number][] = [
    [HEARD, "connection", 117],
    [waitingFor("cut_off"), "connection", 600],
    [undefined, "center", 117],
    [503, "center", 117],
    [{ portal: true }, "center", 117],
    [waitingFor("new_server"), "newServer", 600],
    [waitingFor("free_server", 30), "freeServer", 30],
    [waitingFor("other_players"), "otherPlayers", 600],
    [waitingFor("constructor"), "newServer", 600],
    [waitingFor("new_server", 1e300), "newServer", 86_400],
    [waitingFor("new_server", "soon"), "connection", 117],
    [{ ...HEARD, waiting: null }, "connection", 117],
  ];
  for (const [center, cause, givesUpInS] of cases) {
    const table = playing();
    table.center = center;
    table.crash();
    assert.deepEqual(waitOf(table), ["connection", 0, 120]);
    table.run(3100);
    assert.deepEqual(waitOf(table), [cause, 3, givesUpInS], JSON.stringify(center));
  }
});

test("a first connection is a wait only after 1 s", () => {
  const table = new Table();
  table.center = HEARD;
  table.crash();
  table.run(900);
  assert.equal(table.session.waiting, undefined);
  table.run(200);
  assert.deepEqual(waitOf(table), ["connection", 1, 19]);
});

test("a new server that wants tails is waiting for the other players", () => {
  const table = playing();
  table.crash();
  table.center = MOVED;
  table.tailAfter = 3;
  table.revive();
  table.run(4000);
  assert.deepEqual(waitOf(table), ["otherPlayers", 4, 120]);
  table.moves = [{ epoch: 1, frame: table.log.length }];
  table.welcome();
  table.run(10);
  assert.equal(table.session.waiting?.cause, "newServer");
  table.run(100);
  assert.equal(table.session.waiting, undefined);
});

test("it waits past its own limit while the center does, and then has time to reach the room", () => {
  for (const center of [MOVED, HEARD]) {
    const table = playing();
    table.center = waitingFor("free_server");
    table.crash();
    table.run(200_000);
    table.center = center;
    table.run(10_000);
    assert.equal(table.session.status, "reconnecting");
    table.revive();
    table.run(1000);
    assert.equal(table.session.status, "playing");
  }
});

test("it gives up when the center's last time limit has passed", () => {
  const table = playing();
  table.center = waitingFor("free_server", 200);
  table.crash();
  table.run(2000);
  table.center = undefined;
  table.run(198_000);
  assert.deepEqual(waitOf(table), ["center", 200, 2]);
  table.run(2000);
  assert.deepEqual([table.session.error?.code, table.session.waiting], ["unreachable", undefined]);
});

test("an ending that is not stored is left after 15 s, or two minutes if nobody answers at all", () => {
  for (const isLost of [false, true]) {
    const table = ending();
    if (isLost) table.crash();
    table.run(isLost ? 119_000 : 14_000);
    assert.equal(table.session.status, "ending");
    table.run(1100);
    assert.equal(table.session.status, "finished");
  }
});

test("an ending that is not stored follows its room, however late and long the failover", () => {
  const table = ending();
  table.run(14_500);
  table.center = waitingFor("free_server");
  table.crash();
  table.run(60_000);
  assert.deepEqual([table.session.status, waitOf(table)], ["ending", ["freeServer", 60, 600]]);

  table.center = MOVED;
  table.tailAfter = 3;
  table.run(1000);
  table.revive();
  table.run(20_000);
  assert.equal(table.session.waiting?.cause, "otherPlayers");
  table.reports.length = 0;
  table.moves = [{ epoch: 1, frame: table.log.length }];
  table.welcome();
  table.run(100);
  assert.equal(table.reports.filter((it) => it.case === "claim").length, 1);
  table.close(true);
  table.run(100);
  assert.equal(table.session.status, "finished");
});

test("an ending stays with a server that is cut off from its center", () => {
  const table = ending();
  table.center = waitingFor("cut_off");
  for (let checkIn = 0; checkIn < 30; checkIn++) {
    table.notify({ case: "checkIn", value: Uint8Array.of(checkIn) });
    table.run(2000);
  }
  assert.equal(table.session.status, "ending");
});

test("a client that lacks the last frames of a closed room is reconnecting", () => {
  const table = playing();
  table.notify({ case: "closed", value: { lastFrame: table.log.length + 100 } });
  table.run(20);
  table.center = waitingFor("new_server");
  table.crash();
  table.run(20_000);
  assert.deepEqual([table.session.status, waitOf(table)], ["reconnecting", ["newServer", 20, 600]]);
});

test("a center that fails gives way to the next at once", async (t) => {
  const [asked, dialled]: [string[], string[]] = [[], []];
  const client = new Client(TICKET, {
    picture: () => null,
    centers: ["http://down.test", "http://busy.test", "http://up.test"],
    fetch: (url) => {
      const { host, pathname } = new URL(url as string);
      asked.push(host + pathname);
      if (host === "down.test") return Promise.reject(new Error("refused"));
      return Promise.resolve(Response.json(MOVED, { status: host === "up.test" ? 200 : 503 }));
    },
    WebSocket: class {
      binaryType = "";
      bufferedAmount = 0;
      send = () => undefined;
      close = () => undefined;
      addEventListener = () => undefined;
      constructor(url: string) {
        dialled.push(url);
      }
    },
  });
  t.after(() => client.close());
  await until("a second question", () => asked.length >= 4);
  assert.deepEqual(
    asked.slice(0, 4),
    ["down", "busy", "up", "up"].map((name) => `${name}.test/v1/matches/m1/seats/1/route`),
  );
  assert.equal(dialled.at(-1), "ws://next/");
  assert.equal(client.waiting?.cause, "newServer");
});
