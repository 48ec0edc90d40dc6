import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { readReplay, type Frame, type RunStore, type Simulation } from "../src/index.ts";
import { Fleet, until } from "./fleet.ts";
import { endAndCheck, Player } from "./player.ts";

const ALONE = [
  { player: "p0", team: 0 },
  { bot: true, team: 1 },
];

const fleet = new Fleet();
before(() => fleet.serve());
after(() => fleet.stop());

function storeIn(kept: Map<string, Uint8Array>): RunStore {
  return {
    read: (name) => kept.get(name),
    append: (name, bytes) => kept.set(name, Buffer.concat([kept.get(name) ?? Buffer.of(), bytes])),
    remove: (name) => kept.delete(name),
  };
}

test("an offline run goes on in a new client, and is uploaded once a center answers", async (t) => {
  const match = await fleet.createMatch({ netcode: "offline", seats: ALONE, max_frames: 200 });
  const kept = new Map<string, Uint8Array>();
  let isOnline = false;
  const options = {
    runStore: storeIn(kept),
    fetch: (...args: Parameters<typeof fetch>) =>
      isOnline ? fetch(...args) : Promise.reject(new Error("no signal")),
  };
  const first = await Player.ready(t, match.tickets[0], { options });
  first.client.setSpeed(4);
  await first.play(30);
  const settled = first.client.frame + 2;
  await until("its last command", () => first.client.frame >= settled);
  first.client.close();
  // A kill can leave half a frame.
  for (const name of kept.keys()) options.runStore.append(name, Uint8Array.of(9, 0));

  const { client } = await Player.ready(t, match.tickets[0], { options });
  client.setSpeed(Infinity);
  await until("the first upload to fail", () => client.waiting?.cause === "center");
  assert.deepEqual([client.status, client.frame], ["ending", 200]);
  isOnline = true;
  const result = await fleet.result(match);
  await until("the answer", () => client.status === "finished");
  assert.deepEqual([result.final_hash, result.seats[0]?.sync], [client.ending?.hash, "ok"]);
  assert.equal(kept.size, 0);

  const file = await fleet.call("GET", `/v1/matches/${match.id}/replay`);
  const { frames } = readReplay(new Uint8Array(await file.arrayBuffer()));
  const logged = frames.flatMap(({ entries }) => entries.filter((entry) => "payload" in entry));
  assert.deepEqual(
    logged.map(({ payload }) => payload.join()),
    first.sent,
  );
  assert.deepEqual([first.sockets, client.predictionFault], [[], undefined]);
});

test("an offline run can be given up, and one that was cancelled is refused", async (t) => {
  const play = async (isCancelled: boolean) => {
    const match = await fleet.createMatch({ netcode: "offline", seats: ALONE });
    const player = await Player.ready(t, match.tickets[0], { options: { runStore: null } });
    if (isCancelled) await fleet.call("POST", `/v1/matches/${match.id}/cancel`);
    player.client.surrender();
    await player.end();
    return [match, player.client.error?.code] as const;
  };
  const [match, code] = await play(false);
  assert.deepEqual([code, (await fleet.result(match)).winning_team], [undefined, 1]);
  assert.equal((await play(true))[1], "uploadRefused");
});

test("a player joins, the game gets an event, and both go on after a suspension", async (t) => {
  const match = await fleet.createMatch({ seats: [...ALONE, { open: true, team: 0 }] });
  const path = `/v1/matches/${match.id}`;
  const seen: string[] = [];
  const tamper = (game: Simulation) => ({
    step: (frame: Frame) => {
      for (const entry of frame.entries) {
        if (entry.kind !== "joined" && entry.kind !== "backend") continue;
        seen.push(`${entry.kind} ${entry.seat} ${Buffer.from(entry.body).toString()}`);
      }
      return game.step(frame);
    },
  });
  const first = await Player.ready(t, match.tickets[0]);
  await until("the start", () => first.client.frame > 0);
  const joining = { player: "p2", data: [1] };
  const { ticket } = await fleet.json<{ ticket: string }>("PUT", `${path}/seats/2`, joining);
  const second = await Player.ready(t, ticket);
  await fleet.call("POST", `${path}/events`, { id: "e1", seat: 2, data: { gold: 500 } });
  await until("the newcomer", () => second.client.status === "playing");

  await fleet.call("POST", `${path}/suspend`);
  await Promise.all([first.end(), second.end()]);
  assert.deepEqual(
    [first, second].map(({ client }) => client.error?.code),
    ["suspended", "suspended"],
  );
  await fleet.call("POST", `${path}/resume`);
  const players = [
    await Player.ready(t, match.tickets[0], { tamper }),
    await Player.ready(t, ticket),
  ];
  await until("play", () => players.every(({ client }) => client.status === "playing"));
  for (const player of players) await player.play(20);
  await endAndCheck(fleet, match, players);
  assert.deepEqual(seen, ["joined 2 [1]", 'backend 2 {"gold":500}']);
  assert.equal((await fleet.result(match)).seats[2]?.holders?.[0]?.sync, "ok");
});
