import { type ComponentChildren, Fragment, type JSX } from "preact";
import { useCallback, useState } from "preact/hooks";

import type { LobbyMatch, LobbyMatches, LobbySeat } from "../api/lobby-types.ts";
import { isOver } from "../api/result.ts";
import { Badge, Dot, Name, teamColour } from "../ui/marks.tsx";
import { href } from "../ui/route.ts";
import { Awaited } from "../ui/states.tsx";
import { useAnswer } from "../ui/use-answer.ts";
import { clock, dateAndTime } from "../ui/wording.ts";
import { outcomeOf } from "./match-outcome.ts";

export const LIST_REFRESH_MS = 3000;

export function whileAnyIsOpen({ matches }: LobbyMatches): number | undefined {
  return matches.every((match) => isOver(match.state)) ? undefined : LIST_REFRESH_MS;
}

interface PagedMatchesProps {
  load: (cursor: string | undefined, signal: AbortSignal) => Promise<LobbyMatches>;
  staleAfterMs: (page: LobbyMatches) => number | undefined;
  player?: string;
  /** What to show if there are none. */
  children: ComponentChildren;
}

export function PagedMatches(props: PagedMatchesProps): JSX.Element {
  const { load, staleAfterMs, player, children } = props;
  const [cursors, setCursors] = useState<string[]>([]);
  const cursor = cursors.at(-1);
  const loadPage = useCallback((signal: AbortSignal) => load(cursor, signal), [load, cursor]);
  const answer = useAnswer(loadPage, staleAfterMs);
  const next = answer.value?.next_cursor;
  return (
    <>
      <Awaited answer={answer}>
        {({ matches }) => {
          if (matches.length > 0) return <MatchList matches={matches} player={player} />;
          return (cursor ?? next) ? <p class="empty">There are none on this page.</p> : children;
        }}
      </Awaited>
      {(cursor ?? next) && (
        <nav class="row apart" aria-label="Pages">
          <button disabled={!cursor} onClick={() => setCursors(cursors.slice(0, -1))}>
            Newer
          </button>
          <span class="muted">Page {cursors.length + 1}</span>
          <button disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
            Older
          </button>
        </nav>
      )}
    </>
  );
}

interface MatchListProps {
  matches: LobbyMatch[];
  /** From whose side they are seen. */
  player?: string;
}

export function MatchList({ matches, player }: MatchListProps): JSX.Element {
  return (
    <ul class="matches">
      {matches.map((match) => (
        <MatchRow key={match.id} match={match} player={player} />
      ))}
    </ul>
  );
}

function MatchRow({ match, player }: { match: LobbyMatch; player?: string }): JSX.Element {
  const { id, state, seats, result } = match;
  const { word, tone } = outcomeOf(match, player);
  const change = seats.find((seat) => seat.player === player)?.rating_change ?? null;
  const facts = [
    `${match.is_rated ? "Rated" : "Unrated"} ${match.mode}`,
    result && `${clock(result.frames / match.frame_rate)} long`,
    dateAndTime(match.created_unix_ms),
  ];
  return (
    <li>
      <span>
        <Badge tone={tone}>{word}</Badge>
      </span>
      <div class="sides">
        <p>
          <Side seats={seats} team={0} /> <span class="muted versus">vs</span>{" "}
          <Side seats={seats} team={1} />
        </p>
        <small class="muted">{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <strong class={`toned ${change !== null && change < 0 ? "bad" : "good"}`}>
        {change !== null && (
          <>
            <span class="unseen">Rating </span>
            {change < 0 ? `−${-change}` : `+${change}`}
          </>
        )}
      </strong>
      {state !== "cancelled" && match.is_watchable && (
        <a class="button small" href={href({ page: "watch", id })}>
          {state === "finished" ? "Replay" : "Watch"}
        </a>
      )}
    </li>
  );
}

function Side({ seats, team }: { seats: LobbySeat[]; team: number }): JSX.Element {
  const own = seats.filter((seat) => seat.team === team);
  return (
    <>
      <Dot colour={teamColour(team)} />
      {own.map(({ seat, player, name }, index) => (
        <Fragment key={seat}>
          {index > 0 && ", "}
          {player === null ? (
            <span class="muted">Bot</span>
          ) : (
            <a class="plain" href={href({ page: "profile", id: player })}>
              <Name text={name ?? player} />
            </a>
          )}
        </Fragment>
      ))}
    </>
  );
}
