import assert from "node:assert/strict";
import { describe, test, type TestContext } from "node:test";
import { Fleet, until } from "./fleet.ts";
import { endAndCheck, Player } from "./player.ts";

/** Plays a match through the loss of its server, and gives the frames that each seat lost. */
async function playThrough(t: TestContext, signal: NodeJS.Signals): Promise<number[]> {
  const fleet = new Fleet();
  t.after(() => fleet.stop());
  await fleet.center();
  const doomed = await fleet.battleServer(1);
  const match = await fleet.createMatch();
  const player = await Player.ready(t, match.tickets[0]);
  const other = await Player.ready(t, match.tickets[1], { isHidden: true });
  const players = [player, other];
  await fleet.battleServer(2);
  await Promise.all(players.map((each) => each.play(150)));

  doomed.kill(signal);
  for (const each of players) each.order();
  await until("the move", () => players.every((each) => each.events("moved").length > 0));
  await Promise.all(players.map((each) => each.play(30)));
  await endAndCheck(fleet, match, players);
  const { basis, seats } = await fleet.result(match);
  assert.deepEqual([basis, ...seats.map(({ sync }) => sync)], ["resimulation", "ok", "ok"]);
  assert.deepEqual(
    players.flatMap((each) => each.events("diverged")),
    [],
  );
  return players.flatMap((each) => each.events("moved").map(({ framesLost }) => framesLost));
}

describe("a match that moves", { concurrency: true }, () => {
  test("loses no frame when its server drains", async (t) => {
    assert.deepEqual(await playThrough(t, "SIGTERM"), [0, 0]);
  });

  test("loses no frame when its server is killed", async (t) => {
    assert.deepEqual(await playThrough(t, "SIGKILL"), [0, 0]);
  });
});
