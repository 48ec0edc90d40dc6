import type { JSX } from "preact";
import { useCallback, useState } from "preact/hooks";

import type { MatchKey } from "../api/lobby-api.ts";
import { isOver } from "../api/result.ts";
import type { LobbyMatch, LobbySeat } from "../api/types.ts";
import { CopyField } from "../ui/copy-field.tsx";
import { Badge, Dot, Name, teamColour } from "../ui/marks.tsx";
import { Card, Heading, Page } from "../ui/page.tsx";
import { href } from "../ui/route.ts";
import { Awaited, Empty, Failure } from "../ui/states.tsx";
import { useAction } from "../ui/use-action.ts";
import { useAnswer } from "../ui/use-answer.ts";
import { teamTitle } from "./game.ts";
import { Earnings, LIST_REFRESH_MS, WatchLink } from "./match-list.tsx";
import { factsOf, outcomeOf } from "./match-outcome.ts";
import { MuteButton } from "./mute-button.tsx";
import { ReportForm } from "./report-form.tsx";
import type { Visitor } from "./visitor.ts";

function untilOver(match: LobbyMatch): number | undefined {
  return isOver(match.state) ? undefined : LIST_REFRESH_MS;
}

/** How a match went, with what can be done about its players. */
export function ResultPage(props: MatchKey & { visitor: Visitor }): JSX.Element {
  const { visitor, id, invitation } = props;
  const { api } = visitor.account;
  const load = useCallback(
    (signal: AbortSignal) => api.match({ id, invitation }, signal),
    [api, id, invitation],
  );
  const missing = (
    <Empty title="There is no such match">
      It has been deleted, or it is private and needs a link from one of its players.
    </Empty>
  );
  return (
    <Page title="Match">
      <Awaited answer={useAnswer(load, untilOver)} missing={missing}>
        {(match) => <Details visitor={visitor} match={match} invitation={invitation} />}
      </Awaited>
    </Page>
  );
}

interface DetailsProps {
  visitor: Visitor;
  match: LobbyMatch;
  invitation?: string;
}

function Details({ visitor, match, invitation }: DetailsProps): JSX.Element {
  const { id } = visitor.me.player;
  const seats = [...match.seats, ...match.earlier_players];
  const hasPlayed = seats.some(({ player }) => player === id);
  const winner = match.result?.winning_team;
  const { word } = outcomeOf(match, id);
  const verdict = hasPlayed && winner !== undefined && `${teamTitle(match, winner)} won`;
  const facts = [verdict, factsOf(visitor.lobby, match)].filter(Boolean).join(" · ");
  return (
    <>
      <Heading title={word} lead={facts}>
        <WatchLink match={match} invitation={invitation} />
        <a class="button small" href={href({ page: "home" })}>
          Back to the lobby
        </a>
      </Heading>
      <Card title="Players">
        <ul class="people">
          {seats.map((seat, row) => (
            <SeatRow key={row} {...{ visitor, match, seat, hasPlayed }} />
          ))}
        </ul>
      </Card>
      {match.is_private && hasPlayed && <Sharing visitor={visitor} match={match} />}
    </>
  );
}

function SeatRow(props: DetailsProps & { seat: LobbySeat; hasPlayed: boolean }): JSX.Element {
  const { visitor, match, seat, hasPlayed } = props;
  const [report, setReport] = useState<"writing" | "sent">();
  const { player, name = "Bot", team } = seat;
  const isOther = player !== undefined && player !== visitor.me.player.id;
  const judged = match.seats.includes(seat) ? match.result?.seats[seat.seat] : undefined;
  const remarks = [
    teamTitle(match, team),
    judged?.place !== undefined && `place ${judged.place}`,
    (judged?.forfeited_at !== undefined || match.earlier_players.includes(seat)) && "forfeited",
  ];
  return (
    <li>
      <Dot colour={teamColour(team)} />
      <div class="about">
        {player === undefined ? (
          <span class="muted">{name}</span>
        ) : (
          <a class="plain" href={href({ page: "profile", id: player })}>
            <Name text={name} />
          </a>
        )}
        <small class="muted">{remarks.filter(Boolean).join(", ")}</small>
      </div>
      <Earnings seat={seat} />
      {isOther && <MuteButton visitor={visitor} player={{ id: player, name }} />}
      {isOther && hasPlayed && !report && (
        <button class="small" aria-label={`Report ${name}`} onClick={() => setReport("writing")}>
          Report
        </button>
      )}
      {report === "sent" && <Badge tone="good">Reported</Badge>}
      {isOther && report === "writing" && (
        <ReportForm
          api={visitor.account.api}
          subject={{ player, match_id: match.id }}
          onClose={(isSent) => setReport(isSent ? "sent" : undefined)}
        />
      )}
    </li>
  );
}

function Sharing({ visitor, match: { id } }: DetailsProps): JSX.Element {
  const [invitation, setInvitation] = useState<string>();
  const { run, error } = useAction();
  const invite = async (): Promise<void> => {
    setInvitation((await visitor.account.api.inviteToMatch(id)).invitation);
  };
  const link = new URL(href({ page: "result", id, invitation }), location.href).href;
  return (
    <Card title="This match is private">
      <p class="muted">Only its players can see it, and whoever is given its link.</p>
      {invitation ? (
        <CopyField label="Link for a viewer" noun="link" text={link} />
      ) : (
        <div class="row">
          <button onClick={() => run(invite)}>Invite a viewer</button>
        </div>
      )}
      <Failure error={error} />
    </Card>
  );
}
