import type { JSX } from "preact";
import { useCallback, useMemo } from "preact/hooks";

import { MODES, type Mode, type Player, type Standing } from "../api/lobby-types.ts";
import { Badge } from "../ui/marks.tsx";
import { Card, Page } from "../ui/page.tsx";
import { href } from "../ui/route.ts";
import { Awaited, Empty } from "../ui/states.tsx";
import { useAnswer } from "../ui/use-answer.ts";
import { AccountCard } from "./account-card.tsx";
import { Avatar } from "./avatar.tsx";
import { PagedMatches, whileAnyIsOpen } from "./match-list.tsx";
import type { Visitor } from "./visitor.ts";

export function ProfilePage({ visitor, id }: { visitor: Visitor; id: string }): JSX.Element {
  const { account, me } = visitor;
  const load = useCallback((signal: AbortSignal) => account.api.player(id, signal), [account, id]);
  const answer = useAnswer(load);
  const isOwn = id === me.player.id;
  const missing = (
    <Empty title="There is no such player">
      Check the link, or look on <a href={href({ page: "leaderboard" })}>the leaderboard</a>.
    </Empty>
  );
  return (
    <Page title={isOwn ? "Your profile" : (answer.value?.name ?? "Player")}>
      <Awaited answer={answer} missing={missing}>
        {(player) => <Profile visitor={visitor} player={isOwn ? me.player : player} />}
      </Awaited>
    </Page>
  );
}

function Profile({ visitor, player }: { visitor: Visitor; player: Player }): JSX.Element {
  const { api } = visitor.account;
  const { id } = player;
  const loadHistory = useMemo(() => api.history.bind(api, id), [api, id]);
  return (
    <>
      <div class="profile-head">
        <Avatar player={player} />
        <div>
          <h1>
            <bdi>{player.name}</bdi>
          </h1>
          <p class="muted">
            {player.is_guest && <Badge tone="neutral">Guest</Badge>} <code>{id}</code>
          </p>
        </div>
      </div>
      <div class="columns">
        {MODES.map((mode) => (
          <StandingCard key={mode} mode={mode} standing={player.standings[mode]} />
        ))}
      </div>
      {id === visitor.me.player.id && <AccountCard visitor={visitor} />}
      <Card title="History">
        <PagedMatches load={loadHistory} staleAfterMs={whileAnyIsOpen} player={id}>
          <Empty title="No matches yet">Each one is listed here, with its replay.</Empty>
        </PagedMatches>
      </Card>
    </>
  );
}

function StandingCard({ mode, standing }: { mode: Mode; standing: Standing }): JSX.Element {
  const { rating, wins, losses, draws } = standing;
  return (
    <Card title={`${mode} rating`}>
      <p class="figure">{rating}</p>
      <small class="muted">
        {wins + losses + draws === 0
          ? "No rated matches yet"
          : `${wins} won, ${losses} lost, ${draws} drawn`}
      </small>
    </Card>
  );
}
