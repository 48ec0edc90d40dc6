import type { JSX } from "preact";
import { useCallback, useEffect, useRef, useState } from "preact/hooks";

import type { LobbyApi } from "../api/lobby-api.ts";
import type { LobbyMatch } from "../api/lobby-types.ts";
import { isOver } from "../api/result.ts";
import { PlayScreen } from "../play/play-screen.tsx";
import { goHome, redirect } from "../ui/navigation.ts";
import { Prompt, useTitle } from "../ui/page.tsx";
import { Loading } from "../ui/states.tsx";
import { useAnswer } from "../ui/use-answer.ts";
import type { Visitor } from "./visitor.ts";

const RESULT_POLL_MS = 1000;

interface Admission {
  id: string;
  ticket: string;
}

export function PlayPage({ visitor: { account, me } }: { visitor: Visitor }): JSX.Element {
  // The first ticket for a match is kept: another would start its client again, and the end screen
  // is still needed when `me.match` has gone.
  const held = useRef<Admission | undefined>(undefined);
  if (me.match && me.match.id !== held.current?.id) {
    const { id, ticket } = me.match;
    held.current = ticket === null ? undefined : { id, ticket };
  }
  const admission = held.current;

  const hasNothing = !admission && !me.match;
  useEffect(() => {
    // As after a reload at the end screen. The home page has the result, or the notice.
    if (hasNothing) redirect({ page: "home" });
  }, [hasNothing]);

  if (admission) {
    return <Playing key={admission.id} api={account.api} {...admission} isOpen={!!me.match} />;
  }
  return (
    <Prompt title="Setting up your match">
      <Loading>Finding a battle server…</Loading>
    </Prompt>
  );
}

interface PlayingProps extends Admission {
  api: LobbyApi;
  /** Whether the lobby still has a seat for the player. */
  isOpen: boolean;
}

function untilOver(match: LobbyMatch): number | undefined {
  return isOver(match.state) ? undefined : RESULT_POLL_MS;
}

function Playing({ api, id, ticket, isOpen }: PlayingProps): JSX.Element {
  const [hasEnded, setHasEnded] = useState(false);
  const load = useCallback((signal: AbortSignal) => api.match(id, signal), [api, id]);
  const match = useAnswer(load, hasEnded || !isOpen ? untilOver : undefined).value;
  const onEnded = useCallback(() => setHasEnded(true), []);
  useTitle("Playing");
  return <PlayScreen ticket={ticket} match={match} onEnded={onEnded} onLeave={goHome} />;
}
