import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test, type TestContext } from "node:test";
import { create, toBinary } from "@bufbuild/protobuf";
import { FeedSchema, type Feed } from "../src/generated/watch_pb.ts";
import { Spectator } from "../src/index.ts";

/** That of the protocol's test vectors, for the match `m1`. */
const TICKET =
  "tws1.CgJtMRIKc2tpcm1pc2hAMRoVaHR0cDovLzEyNy4wLjAuMTo3NzAwIiAAAQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRo" +
  "bHB0eH1GnlUU";
const RESULT = {
  match_id: "m1",
  game: "g@1",
  frames: 6,
  outcome: "draw",
  basis: "none",
  seats: [],
};

function page(count: number, horizon: number, segmentsKey = ""): Feed {
  // A frame with no entries is its length alone.
  const frames = new Uint8Array(count);
  return create(FeedSchema, {
    setup: { frameRate: 15, seats: [{}] },
    frames,
    horizon,
    segmentsKey,
  });
}

function lastPage(count: number, horizon: number): Feed {
  return { ...page(count, horizon), end: { case: "resultJson", value: JSON.stringify(RESULT) } };
}

/** Watches a center on loopback, which answers with each feed or status in turn. */
async function watch(t: TestContext, script: (Feed | number)[]) {
  const requests: string[] = [];
  const horizons: number[] = [];
  let connections = 0;
  const server = createServer(({ url = "", headers }, response) => {
    const answer = script[requests.length] ?? 410;
    requests.push(url.replace("/v1/matches/m1/", "") + (headers.authorization ? " with pass" : ""));
    if (typeof answer === "number") response.writeHead(answer).end();
    else response.end(toBinary(FeedSchema, answer));
  }).on("connection", () => (connections += 1));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());

  const { status, frames } = await new Promise<Spectator>((resolve) => {
    const spectator = new Spectator(TICKET, {
      centers: [`http://127.0.0.1:${(server.address() as AddressInfo).port}`],
      onChange: (changed) => {
        horizons.push(changed.horizon);
        if (["finished", "cancelled", "failed"].includes(changed.status)) resolve(changed);
      },
    });
    t.after(() => spectator.close());
  });
  return { status, frames: frames.length, requests, horizons, connections };
}

test("once a spectator has a key, it reads segments without its pass", async (t) => {
  const seen = await watch(t, [page(2, 6, "k1"), page(2, 6), 503, lastPage(2, 6)]);
  assert.deepEqual([seen.status, seen.frames], ["finished", 6]);
  assert.deepEqual(seen.requests, [
    "watch/after/0 with pass",
    "segments/k1/after/2",
    "segments/k1/after/4",
    "segments/k1/after/4",
  ]);
});

test("without a usable key, a spectator keeps to its pass", async (t) => {
  const keys = ["", "../../keys", "k".repeat(65), "k\n", "é"];
  const { requests } = await watch(t, [...keys.map((key) => page(1, 6, key)), lastPage(1, 6)]);
  const expected = [0, 1, 2, 3, 4, 5].map((frame) => `watch/after/${frame} with pass`);
  assert.deepEqual(requests, expected);
});

test("when its key is refused, a spectator goes back to its pass", async (t) => {
  const { status, requests } = await watch(t, [page(2, 6, "k1"), 401, page(2, 6, "k2"), 404, 401]);
  assert.equal(status, "failed");
  assert.deepEqual(requests, [
    "watch/after/0 with pass",
    "segments/k1/after/2",
    "watch/after/2 with pass",
    "segments/k2/after/4",
    "watch/after/4 with pass",
  ]);
});

test("a cached page does not move the horizon back, and a cancellation still ends it", async (t) => {
  const cancelled = create(FeedSchema, { end: { case: "isCancelled", value: true } });
  const seen = await watch(t, [page(2, 400, "k"), page(2, 200), page(2, 500), cancelled]);
  assert.deepEqual([seen.status, seen.horizons], ["cancelled", [400, 400, 500, 0]]);
});

test("a spectator reuses its connection", async (t) => {
  const pages = Array.from({ length: 20 }, () => page(1, 21, "k"));
  const { frames, connections } = await watch(t, [...pages, lastPage(1, 21)]);
  assert.equal(frames, 21);
  // Node opens a second one if a request comes before it has put the first back in its pool.
  assert.ok(connections <= 2, `it opened ${connections}`);
});
