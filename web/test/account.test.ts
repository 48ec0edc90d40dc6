import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";

import type { Me } from "../src/api/lobby-types.ts";
import { Account } from "../src/lobby/account.ts";

interface Poll {
  unless: string | undefined;
  resolve: (me: Me) => void;
  reject: (error: Error) => void;
}

function me(tag: string, matchId?: string): Me {
  return { tag, match: matchId ? { id: matchId, ticket: null } : null } as Me;
}

/** An account that follows a lobby whose answers the test gives. Timers stand still. */
function followed(context: TestContext) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const [polls, newMatches]: [Poll[], string[]] = [[], []];
  const api = {
    me: (unless: string | undefined) =>
      new Promise<Me>((resolve, reject) => polls.push({ unless, resolve, reject })),
  };
  const account = new Account(api, (id) => newMatches.push(id));
  const stop = new AbortController();
  void account.follow(stop.signal);
  const answer = async (outcome: Me | Error) => {
    if (outcome instanceof Error) polls.at(-1)?.reject(outcome);
    else polls.at(-1)?.resolve(outcome);
    await settle();
  };
  return { account, polls, newMatches, answer, stop };
}

test("each answer brings the next poll at once, with its tag, until it is stopped", async (t) => {
  const { polls, answer, stop } = followed(t);
  await answer(me("a"));
  await answer(me("b"));
  stop.abort();
  await answer(me("c"));
  assert.deepEqual(
    polls.map((poll) => poll.unless),
    [undefined, "a", "b"],
  );
});

test("errors are waited out for longer and longer, and an answer starts afresh", async (t) => {
  const { account, polls, answer } = followed(t);
  const failAndTime = async () => {
    await answer(new Error("down"));
    let waited = 0;
    for (const asked = polls.length; polls.length === asked && waited < 60_000; waited += 500) {
      t.mock.timers.tick(500);
      await settle();
    }
    return waited;
  };
  const waits = [];
  for (let round = 0; round < 6; round++) waits.push(await failAndTime());
  assert.deepEqual(waits, [500, 1000, 2000, 4000, 8000, 8000]);
  assert.ok(account.error.value);

  await answer(me("a"));
  assert.equal(account.error.value, undefined);
  assert.equal(await failAndTime(), 500);
});

test("a match is new once, and not if the player has come back to it", async (t) => {
  const { newMatches, answer } = followed(t);
  for (const next of [me("a", "old"), me("b", "old"), me("c"), me("d", "new"), me("e", "new")]) {
    await answer(next);
  }
  assert.deepEqual(newMatches, ["new"]);
});

test("a poll that an action has overtaken does not undo it", async (t) => {
  const { account, polls, answer } = followed(t);
  await answer(me("a"));
  await account.act(() => Promise.resolve(me("acted")));
  await answer(me("stale"));
  assert.equal(account.me.value?.tag, "acted");
  assert.equal(polls.at(-1)?.unless, "acted");
});

test("an action waits for the one before, even if that fails", async (t) => {
  const { account } = followed(t);
  let fail: ((error: Error) => void) | undefined;
  const first = account.act(() => new Promise((_, reject) => (fail = reject)));
  const second = account.act(() => Promise.resolve(me("second")));
  const tag = () => account.me.value?.tag;
  await settle();
  assert.equal(tag(), undefined);

  fail?.(new Error("refused"));
  await assert.rejects(first, /refused/);
  await second;
  assert.equal(tag(), "second");
});
