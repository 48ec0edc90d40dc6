import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Me } from "../api/lobby-types.ts";
import { Failure } from "../ui/states.tsx";
import { clock } from "../ui/wording.ts";
import type { Account } from "./account.ts";
import { useLobbyAction } from "./use-lobby-action.ts";

/** After this long a newcomer to an empty server should be told that there is another way. */
const LONELY_AFTER_S = 20;

interface QueueStatusProps {
  account: Account;
  queue: NonNullable<Me["queue"]>;
}

export function QueueStatus({ account, queue }: QueueStatusProps): JSX.Element {
  const { act, error } = useLobbyAction(account);
  const waited = useRunningCount(queue.waited_s);
  const section = useRef<HTMLElement>(null);
  // The button that was pressed is now disabled, and on a phone it is a screen further down.
  useLayoutEffect(() => section.current?.focus(), []);
  return (
    <section class="call" aria-label="Queue" ref={section} tabIndex={-1}>
      <span class="spinner" />
      <div>
        <h2 aria-live="polite">Looking for a rated {queue.mode} match</h2>
        <p class="muted">
          {waited < LONELY_AFTER_S
            ? "The rating window widens as you wait."
            : "Nobody yet. Keep waiting, or leave and play against a bot."}
        </p>
      </div>
      <dl class="gauges">
        <div>
          <dt>Waited</dt>
          <dd>{clock(waited)}</dd>
        </div>
        <div>
          <dt>Rating window</dt>
          <dd>±{queue.window}</dd>
        </div>
      </dl>
      <button onClick={() => act((api) => api.leaveQueue())}>Leave the queue</button>
      <Failure error={error} />
    </section>
  );
}

/** Counts on between the lobby's answers, which come only every other second. */
function useRunningCount(seconds: number): number {
  const [count, setCount] = useState(seconds);
  useEffect(() => {
    setCount(seconds);
    const timer = setInterval(() => setCount((old) => old + 1), 1000);
    return () => clearInterval(timer);
  }, [seconds]);
  return count;
}
