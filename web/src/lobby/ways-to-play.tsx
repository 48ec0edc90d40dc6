import type { JSX } from "preact";

import { MODES, type Mode } from "../api/lobby-types.ts";
import { Form } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";
import { Failure } from "../ui/states.tsx";
import { joinCodeIn } from "./join-code.ts";
import { obstacleToQueue, obstacleToStart } from "./obstacles.ts";
import { useLobbyAction } from "./use-lobby-action.ts";
import type { Visitor } from "./visitor.ts";

export function BotsCard({ visitor: { account, me } }: { visitor: Visitor }): JSX.Element {
  const { act, error } = useLobbyAction(account);
  const start = (mode: Mode): void => act((api) => api.startMatch(mode));
  const obstacle = obstacleToStart(me, "1v1");
  return (
    <Card title="Practice">
      <p class="muted grows">{obstacle ?? "Starts at once, and is not rated."}</p>
      <button class="primary" disabled={Boolean(obstacle)} onClick={() => start("1v1")}>
        Play against a bot
      </button>
      <button disabled={Boolean(obstacle)} onClick={() => start("2v2")}>
        Play 2v2 with bots
      </button>
      <Failure error={error} />
    </Card>
  );
}

export function RatedCard({ visitor: { account, me } }: { visitor: Visitor }): JSX.Element {
  const { act, error } = useLobbyAction(account);
  const about = "Meet players of your own strength.";
  return (
    <Card title="Rated">
      <p class="muted grows">{obstacleToQueue(me, "1v1") ?? about}</p>
      {MODES.map((mode) => (
        <button
          key={mode}
          class="queue-button"
          disabled={Boolean(obstacleToQueue(me, mode))}
          onClick={() => act((api) => api.joinQueue(mode))}
        >
          Queue for {mode} <small class="muted">rating {me.player.standings[mode].rating}</small>
        </button>
      ))}
      <Failure error={error} />
    </Card>
  );
}

export function FriendsCard({ visitor: { account } }: { visitor: Visitor }): JSX.Element {
  const { act, error } = useLobbyAction(account);
  const join = (text: string): void => act((api) => api.joinParty(joinCodeIn(text)));
  return (
    <Card title="With friends">
      <p class="muted grows">Play each other, or queue as a team.</p>
      <button onClick={() => act((api) => api.createParty())}>Invite a friend</button>
      <Form class="inline-form" onSubmit={(field) => join(field("code"))}>
        <input
          name="code"
          aria-label="Party code"
          placeholder="A friend’s party code"
          required
          autocomplete="off"
        />
        <button>Join</button>
      </Form>
      <Failure error={error} />
    </Card>
  );
}
