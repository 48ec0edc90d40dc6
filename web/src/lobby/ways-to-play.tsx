import type { JSX } from "preact";

import type { Me, Mode } from "../api/types.ts";
import { Form } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";
import { Failure } from "../ui/states.tsx";
import { useElapsed } from "../ui/use-elapsed.ts";
import { clock } from "../ui/wording.ts";
import { gameName } from "./game.ts";
import { joinCodeIn } from "./join-code.ts";
import { obstacleToAnyMatch, obstacleToQueue } from "./obstacles.ts";
import { useLobbyAction } from "./use-lobby-action.ts";
import type { Visitor } from "./visitor.ts";

export function BotsCard({ visitor: { lobby, account, me } }: { visitor: Visitor }): JSX.Element {
  const { act, error } = useLobbyAction(account);
  const obstacle = obstacleToAnyMatch(me);
  const duel = lobby.modes.find(
    ({ teams, bot_teams, game }) =>
      [...teams, ...bot_teams].join() === "1,1" && game === lobby.game,
  );
  return (
    <Card title="Practice">
      <p class="muted grows">{obstacle ?? "Starts at once, and is not rated."}</p>
      {lobby.modes.map((mode) => (
        <button
          key={mode.id}
          class={mode === duel ? "primary" : undefined}
          disabled={Boolean(obstacle)}
          onClick={() => act((api) => api.startMatch(mode.id))}
        >
          {mode === duel ? "Play against a bot" : `Play ${mode.title} with bots`}
        </button>
      ))}
      <Failure error={error} />
    </Card>
  );
}

export function QueuesCard({ visitor: { lobby, account, me } }: { visitor: Visitor }): JSX.Element {
  const { act, error } = useLobbyAction(account);
  const cooldownS = me.cooldown_s - useElapsed(account.heardAtMs);
  const obstacles = lobby.modes.map((mode) => obstacleToQueue(me, mode));
  const remarkOn = (mode: Mode): string => {
    const standing = mode.is_rated ? me.player.standings[mode.id] : undefined;
    const game = gameName(mode) === gameName(lobby) ? [] : [gameName(mode)];
    return [...game, standing ? `rating ${standing.rating}` : "unrated"].join(", ");
  };
  return (
    <Card title="Find a match">
      {cooldownS > 0 && !me.ban ? (
        <p class="toned warn grows" role="timer">
          You left or missed a match, so you can queue again in {clock(cooldownS)}.
        </p>
      ) : (
        <p class="muted grows">{obstacles.find(Boolean) ?? aboutQueues(me)}</p>
      )}
      {lobby.modes.map((mode, index) => (
        <button
          key={mode.id}
          class="queue-button"
          disabled={cooldownS > 0 || Boolean(obstacles[index])}
          onClick={() => act((api) => api.joinQueue(mode.id))}
        >
          Queue for {mode.title} <small class="muted">{remarkOn(mode)}</small>
        </button>
      ))}
      <Failure error={error} />
    </Card>
  );
}

function aboutQueues({ round_trips_ms }: Me): string {
  const [nearest] = Object.entries(round_trips_ms).sort(([, a], [, b]) => a - b);
  const region = nearest ? ` Your nearest region is ${nearest[0]}, at ${nearest[1]} ms.` : "";
  return `Meet players of your own strength.${region}`;
}

export function FriendsCard({ visitor: { account, me } }: { visitor: Visitor }): JSX.Element {
  const { act, error } = useLobbyAction(account);
  const join = (text: string): void => act((api) => api.joinParty(joinCodeIn(text)));
  const warning = me.queue && " Joining a party takes you out of the queue.";
  return (
    <Card title="With friends">
      <p class="muted grows">Play each other, or queue as a team.{warning}</p>
      <button disabled={Boolean(me.ban)} onClick={() => act((api) => api.createParty())}>
        Invite a friend
      </button>
      <Form class="inline-form" onSubmit={(field) => join(field("code"))}>
        <input
          name="code"
          aria-label="Party code"
          placeholder="A friend’s party code"
          required
          autocomplete="off"
        />
        <button disabled={Boolean(me.ban)}>Join</button>
      </Form>
      <Failure error={error} />
    </Card>
  );
}
