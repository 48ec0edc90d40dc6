import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { readReplay, Spectator, type Simulation } from "../src/index.ts";
import { skirmish } from "./fixtures.ts";
import { Fleet, until } from "./fleet.ts";
import { endAndCheck, Player } from "./player.ts";

const STREAMED = { netcode: "streamed" };

const fleet = new Fleet();
before(() => fleet.serve());
after(() => fleet.stop());

test("a seat's game is given its views and nothing else, through a cut and a new client", async (t) => {
  const match = await fleet.createMatch(STREAMED);
  const loaded = new Set<string>();
  const tamper = (game: Simulation) => ({
    start: () => assert.fail("it was started"),
    step: () => assert.fail("it was stepped"),
    load: (view: Uint8Array) => {
      loaded.add(Buffer.from(view).toString("hex"));
      game.load(view);
    },
  });
  const first = await Player.ready(t, match.tickets[0], { tamper });
  const hidden = await Player.ready(t, match.tickets[1], { isHidden: true });
  await first.play(30);
  assert.deepEqual([first.client.isStreamed, first.client.setup?.seed], [true, 0n]);
  await until(
    "a prediction",
    () => (first.client.predictedView()?.frame ?? 0) > first.client.frame,
  );
  first.order();
  first.sockets[0]?.terminate();
  await first.play(30);
  assert.equal(first.sockets.length, 2);

  hidden.client.close();
  const second = await Player.ready(t, match.tickets[1]);
  assert.equal(second.client.view(), undefined);
  await until("its first view", () => second.client.view());
  assert.ok(second.client.frame >= 60);
  await endAndCheck(fleet, match, [first, second]);

  const file = await fleet.call("GET", `/v1/matches/${match.id}/replay`);
  const { header, frames } = readReplay(new Uint8Array(await file.arrayBuffer()));
  const game = await skirmish.instantiate();
  game.start(header.setup);
  assert.ok(loaded.size > 20);
  for (const frame of [undefined, ...frames]) {
    if (frame) game.step(frame);
    loaded.delete(Buffer.from(game.view?.(0) ?? []).toString("hex"));
  }
  assert.equal(loaded.size, 0);
});

test("a spectator waits for the setup, which has the seed, until its delay is over", async (t) => {
  const match = await fleet.createMatch({ ...STREAMED, spectator_delay_s: 1 });
  const path = `/v1/matches/${match.id}/spectators`;
  const spectator = new Spectator((await fleet.json<{ ticket: string }>("POST", path)).ticket);
  t.after(() => spectator.close());
  await until("an answer", () => spectator.status === "following");
  assert.equal(spectator.setup === undefined, true);
  for (const ticket of match.tickets) await Player.ready(t, ticket);
  await until("a frame", () => spectator.frames.length > 0);
  assert.equal(spectator.setup?.seed, 1n);
});

test("each command lands once though the server is killed", async (t) => {
  const own = new Fleet();
  t.after(() => own.stop());
  await own.center();
  const server = await own.battleServer(1);
  const status = () => own.json<{ check_servers: unknown[] }>("GET", "/v1/status");
  await until("the check server", async () => (await status()).check_servers.length);
  const match = await own.createMatch(STREAMED);
  await own.battleServer(2);
  const players = await Promise.all(match.tickets.map((ticket) => Player.ready(t, ticket)));
  await Promise.all(players.map((player) => player.play(60)));
  server.kill("SIGKILL");
  await until("the move", () => players.every((player) => player.events("moved").length === 1));
  await Promise.all(players.map((player) => player.play(30)));
  await endAndCheck(own, match, players);
});
