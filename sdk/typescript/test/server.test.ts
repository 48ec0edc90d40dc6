import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { after, before, test, type TestContext } from "node:test";
import { fetchBuild, readReplay, readTicket, Spectator, Timeline } from "../src/index.ts";
import type { Frame, Simulation } from "../src/index.ts";
import { skirmish } from "./fixtures.ts";
import { Fleet, until, type Match } from "./fleet.ts";
import { endAndCheck, Player, type Habits } from "./player.ts";

const fleet = new Fleet();
before(() => fleet.serve());
after(() => fleet.stop());

async function duel(t: TestContext, habits?: Habits): Promise<[Match, Player, Player]> {
  const match = await fleet.createMatch();
  const first = await Player.ready(t, match.tickets[0], habits);
  const second = await Player.ready(t, match.tickets[1], { isHidden: true });
  return [match, first, second];
}

/** Slips an order for the other seat's hero into frame 40, the first time that it is run. */
function cheat(game: Simulation): Pick<Simulation, "step"> {
  let hasCheated = false;
  const step = (frame: Frame) => {
    if (frame.number !== 40 || hasCheated) return game.step(frame);
    hasCheated = true;
    const payload = Uint8Array.of(0, 0, 2, 1);
    const entries = [...frame.entries, { kind: "command", seat: 1, payload } as const];
    return game.step({ number: frame.number, entries });
  };
  return { step };
}

test("it fetches the ticket's build, loads, and plays a match against a native bot", async (t) => {
  const match = await fleet.createMatch({ max_frames: 150 });
  const player = new Player(t, match.tickets[0]);
  const { buildSha256 = "", centers } = readTicket(match.tickets[0]);
  let received = 0;
  const build = await fetchBuild(buildSha256, { centers, onProgress: (n) => (received = n) });
  assert.equal(build.sha256, skirmish.sha256);
  assert.ok(received > 0);

  player.client.reportProgress(40);
  fleet.run("bot", "--ticket", match.tickets[1]);
  await until("progress", () => player.client.loadingProgress.join() === "40,100");
  assert.equal(player.client.status, "loading");
  await player.load();
  await player.play(60);
  await player.end();

  const result = await fleet.result(match);
  assert.equal(player.client.status, "finished");
  assert.equal(player.client.ending?.hash, result.final_hash);
  assert.deepEqual(
    result.seats.map(({ sync }) => sync),
    ["ok", "ok"],
  );
  assert.equal((await fleet.report(match, 0)).commands.logged, player.sent.length);
  assert.notEqual(player.client.linkStats.roundTripMs, undefined);
});

test("the game gets the match's assets, and a held input is logged when it changes", async (t) => {
  const map = randomBytes(300_000);
  const sha256 = createHash("sha256").update(map).digest("hex");
  await fleet.call("PUT", `/v1/assets/${sha256}`, map);
  const match = await fleet.createMatch({ assets: [sha256], max_frames: 150 });
  let given: readonly Uint8Array[] = [];
  const tamper = (game: Simulation): Partial<Simulation> => ({
    start: (setup) => {
      given = setup.assets ?? [];
      game.start(setup);
    },
  });
  const player = await Player.ready(t, match.tickets[0], { tamper });
  await Player.ready(t, match.tickets[1], { isHidden: true });
  for (const x of [1, 2, 2, 3]) {
    await until("its turn", () => player.client.frame >= 25 * x);
    player.client.setInput(Uint8Array.of(0, 0, 99, 99));
    player.client.setInput(Uint8Array.of(0, 0, x, 0));
  }
  await player.end();

  assert.equal(player.client.ending?.hash, (await fleet.result(match)).final_hash);
  assert.ok(given.length === 1 && map.equals(given[0] ?? Buffer.of()));
  const file = await fleet.call("GET", `/v1/matches/${match.id}/replay`);
  const { frames } = readReplay(new Uint8Array(await file.arrayBuffer()));
  const logged = frames.flatMap(({ entries }) => entries.filter((entry) => "payload" in entry));
  assert.deepEqual(
    logged.map(({ payload }) => payload[2]),
    [1, 2, 3],
  );
});

test("commands land once and in order across dropped sockets", async (t) => {
  const [match, player, other] = await duel(t);
  for (let drop = 0; drop < 3; drop++) {
    await player.play(20);
    player.order();
    player.sockets.at(-1)?.terminate();
    player.order();
  }
  await player.play(20);
  assert.ok(player.sockets.length >= 4);
  await endAndCheck(fleet, match, [player, other]);
});

test("a new client takes the seat, replays the log and plays on", async (t) => {
  const [match, old, other] = await duel(t);
  await old.play(100);
  const settled = old.client.frame + 30;
  await until("its commands", () => old.client.frame >= settled);
  const player = await Player.ready(t, match.tickets[0]);
  player.sent.push(...old.sent);
  await old.end();
  assert.equal(old.client.error?.code, "replaced");
  await until("it to catch up", () => player.client.frame > old.client.frame);
  await player.play(20);
  await endAndCheck(fleet, match, [player, other]);
});

test("a rejoin that is too slow by the log goes by the referee's snapshot", async (t) => {
  const [match, old, other] = await duel(t);
  await until("a long log", () => other.client.frame > 200);
  old.client.close();
  await until("it to be missed", () => other.client.lagging[0]?.forfeitsInSeconds);

  let loads = 0;
  const tamper = (game: Simulation): Partial<Simulation> => ({
    step: (frame) => {
      // Each step takes longer than a frame, so the log alone could never catch up.
      if (loads === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      return game.step(frame);
    },
    load: (snapshot) => {
      loads += 1;
      game.load(snapshot);
    },
  });
  const player = await Player.ready(t, match.tickets[0], { tamper });
  await until("the snapshot", () => loads > 0);
  await fleet.call("POST", `/v1/matches/${match.id}/end`);
  await player.end();
  assert.equal(player.client.ending?.hash, (await fleet.result(match)).final_hash);
  assert.ok((await fleet.report(match, 0)).asked_for_snapshot);
});

test("a tampered state is repaired, and its first wrong state is uploaded", async (t) => {
  const [match, player, other] = await duel(t, { tamper: cheat });
  await until("the repair", () => player.events("repaired").length > 0);
  assert.deepEqual(player.events("diverged"), [{ kind: "diverged", frame: 40 }]);
  await player.play(20);
  await endAndCheck(fleet, match, [player, other]);
  const { divergences } = await fleet.report(match, 0);
  assert.deepEqual(
    divergences.map(({ frame, compared_at, remedy }) => [frame, compared_at, remedy]),
    [[40, 40, "snapshot"]],
  );
});

test("a client that has no state to upload, and loads no snapshot, repairs itself", async (t) => {
  const tamper = (game: Simulation): Partial<Simulation> => ({
    ...cheat(game),
    save: () => undefined,
    load: () => assert.fail("this game cannot load"),
  });
  const [match, player, other] = await duel(t, { tamper });
  await until("the repair", () => player.events("repaired").length > 0);
  player.sockets.at(-1)?.terminate();
  await fleet.call("POST", `/v1/matches/${match.id}/end`);
  await Promise.all([player.end(), other.end()]);
  assert.equal(player.client.ending?.hash, (await fleet.result(match)).final_hash);
  assert.equal(player.events("diverged").length, 1);
});

test("seats pause, chat, resume and surrender", async (t) => {
  const [match, player, other] = await duel(t);
  await player.play(10);
  player.client.pause();
  await until("the pause", () => other.client.status === "paused");
  assert.equal(other.client.paused?.seat, 0);
  other.client.resume();
  const declined = await until("the refusal", () => other.events("declined")[0]);
  assert.equal(declined.reason, "notOwnPause");

  player.client.chat("team", "secret");
  player.client.chat("all", "back soon");
  const line = await until("the chat", () => other.events("chat")[0]);
  assert.deepEqual(line, { kind: "chat", seat: 0, audience: "all", text: "back soon" });

  player.sockets.at(-1)?.terminate();
  await until("a new socket", () => player.sockets.length > 1 && player.client.status === "paused");
  player.client.resume();
  await player.play(10);
  assert.equal(player.client.paused, undefined);

  player.client.surrender();
  await Promise.all([player.end(), other.end()]);
  assert.deepEqual([player.client.status, other.client.status], ["finished", "finished"]);
  assert.ok(other.events("log").some(({ event }) => event.cause === "surrendered"));
  assert.equal((await fleet.result(match)).winning_team, 1);
});

test("a command with no time left is refused", async (t) => {
  const [, player] = await duel(t);
  await player.play(10);
  const command = player.client.send(Uint8Array.of(1), { lifetimeMs: 0 });
  const refusal = await until("the refusal", () => player.events("refused")[0]);
  assert.deepEqual(refusal, { kind: "refused", command, reason: "expired" });
});

test("each way of being turned out has its own error", async (t) => {
  const codeOf = async (player: Player) => player.end().then(() => player.client.error?.code);
  const match = await fleet.createMatch();
  const outdated = await Player.ready(t, match.tickets[0], { game: "skirmish@0" });
  assert.equal(await codeOf(outdated), "outdated");

  await fleet.call("POST", `/v1/matches/${match.id}/seats/0/ticket`);
  assert.equal(await codeOf(new Player(t, match.tickets[0])), "ticket");

  const waiting = await Player.ready(t, match.tickets[1]);
  await until("the welcome", () => waiting.client.status === "loading");
  await fleet.call("POST", `/v1/matches/${match.id}/cancel`);
  assert.equal(await codeOf(waiting), "cancelled");

  const { tickets } = await fleet.createMatch({ load_timeout_s: 2 });
  const alone = await Player.ready(t, tickets[0]);
  assert.equal(await codeOf(alone), "notLoaded");
  assert.match(alone.client.error?.message ?? "", /1 did not load/);
});

test("a spectator feeds a timeline that ends as the result says", async (t) => {
  const match = await fleet.createMatch({ max_frames: 150, spectator_delay_s: 1 });
  const path = `/v1/matches/${match.id}/spectators`;
  const spectator = new Spectator((await fleet.json<{ ticket: string }>("POST", path)).ticket);
  t.after(() => spectator.close());
  for (const ticket of match.tickets) fleet.run("bot", "--ticket", ticket);

  const setup = await until("the setup", () => spectator.setup);
  const simulation = await skirmish.instantiate();
  const timeline = new Timeline({ setup, simulation, picture: () => null });
  await until("the end", () => {
    timeline.append(spectator.frames);
    timeline.seek(Infinity);
    return timeline.poll() && spectator.status === "finished";
  });
  assert.equal(spectator.delaySeconds, 1);
  assert.equal(timeline.hash(), spectator.result?.final_hash);
});

test("a spectator learns that its match was cancelled, or is gone", async (t) => {
  const path = `/v1/matches/${(await fleet.createMatch()).id}`;
  const { ticket } = await fleet.json<{ ticket: string }>("POST", `${path}/spectators`);
  const watch = async () => {
    const spectator = new Spectator(ticket);
    t.after(() => spectator.close());
    await until("the end", () => ["cancelled", "failed"].includes(spectator.status));
    return [spectator.status, spectator.error?.code];
  };
  await fleet.call("POST", `${path}/cancel`);
  assert.deepEqual(await watch(), ["cancelled", undefined]);
  await fleet.call("DELETE", path);
  assert.deepEqual(await watch(), ["failed", "ticket"]);
});
