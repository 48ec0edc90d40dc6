import { TickwardenError } from "@tickwarden/client";
import type { JSX } from "preact";
import { useCallback, useEffect, useRef } from "preact/hooks";

import type { LobbyMatch } from "../api/lobby-types.ts";
import { Field } from "../skirmish/hud/field.tsx";
import { useDisplayFrames } from "../skirmish/hud/use-display-frames.ts";
import { EndScreen } from "./end-screen.tsx";
import { CancelledScreen, FailureScreen } from "./failure-screen.tsx";
import { Hud } from "./hud.tsx";
import { LoadingScreen } from "./loading-screen.tsx";
import { Play } from "./play.ts";

export interface PlayProps {
  ticket: string;
  /** The names, and in the end the result. A ticket from another matchmaker has none. */
  match: LobbyMatch | undefined;
  /** Play is over for this seat, so `match` should now be kept fresh until it has its result. */
  onEnded: () => void;
  onLeave: () => void;
}

/** These failures mean that the seat will never play again. After any other it may rejoin. */
const FINAL_FAILURES = ["over", "forfeited", "cancelled", "notLoaded"];

export function PlayScreen({ ticket, match, onEnded, onLeave }: PlayProps): JSX.Element {
  const [play, restart] = useDisplayFrames(useCallback(() => new Play(ticket), [ticket]));
  const { client, battle, failure } = play ?? {};
  const names = namesOf(play, match);
  useEffect(() => play?.setNames(names));

  const code = failure instanceof TickwardenError ? failure.code : "";
  const hasEnded = !failure && (client?.status === "ending" || client?.status === "finished");
  useOnce(hasEnded || FINAL_FAILURES.includes(code), onEnded);

  if (match?.state === "cancelled") return <CancelledScreen match={match} onLeave={onLeave} />;
  // A seat that comes back after the end finds no room, but there is still a result to show.
  const isOver = hasEnded || (code === "over" && match !== undefined) || Boolean(match?.result);
  if (failure && !(isOver && client)) {
    return <FailureScreen failure={failure} onRetry={restart} onLeave={onLeave} />;
  }
  if (!play || !client || !(battle ?? isOver)) {
    return <LoadingScreen client={client} names={names} onLeave={onLeave} />;
  }
  return (
    <div class="field-screen" onContextMenu={(event) => isOver || event.preventDefault()}>
      {battle && (
        <Field stage={battle.stage} listen={battle.listen} cursor={battle.controls.cursor} />
      )}
      {battle && !isOver && <Hud {...{ client, battle, names, onLeave }} journal={play.journal} />}
      {isOver && (
        <EndScreen
          {...{ client, match, names, onLeave }}
          hasSurrendered={battle?.hasSurrendered ?? false}
        />
      )}
    </div>
  );
}

/** The game is never told who plays, so without a `match` there are only seats. */
function namesOf(play: Play | undefined, match: LobbyMatch | undefined): string[] {
  if (match) return match.seats.map(({ name }) => name ?? "Bot");
  return (play?.client?.setup?.seats ?? []).map(({ isBot }, seat) => {
    if (isBot) return "Bot";
    return seat === play?.client?.seat ? `Seat ${seat} (you)` : `Seat ${seat}`;
  });
}

function useOnce(isDue: boolean, act: () => void): void {
  const isDone = useRef(false);
  useEffect(() => {
    if (isDue && !isDone.current) act();
    isDone.current = isDue;
  }, [isDue, act]);
}
