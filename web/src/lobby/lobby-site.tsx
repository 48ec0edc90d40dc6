// Chooses the page for an address, by whether there is a lobby and whether anyone is signed in.

import type { JSX } from "preact";

import { fetchLobby } from "../api/lobby-api.ts";
import type { Lobby } from "../api/lobby-types.ts";
import { Cell, useCell } from "../ui/cell.ts";
import { Masthead, Page, Prompt } from "../ui/page.tsx";
import { type LobbyRoute, href } from "../ui/route.ts";
import { Failure, Loading } from "../ui/states.tsx";
import { type Answer, useAnswer } from "../ui/use-answer.ts";
import type { Account } from "./account.ts";
import { HomePage } from "./home-page.tsx";
import { JoinPage } from "./join-page.tsx";
import { LeaderboardPage } from "./leaderboard-page.tsx";
import { LivePage } from "./live-page.tsx";
import { LobbyMasthead } from "./lobby-masthead.tsx";
import { LobbyOffPage } from "./lobby-off-page.tsx";
import { PlayPage } from "./play-page.tsx";
import { ProfilePage } from "./profile-page.tsx";
import { ReplayPage } from "./replay-page.tsx";
import { useAccount } from "./session.ts";
import { SignInPage } from "./sign-in-page.tsx";
import { TicketPage } from "./ticket-page.tsx";
import type { Visitor } from "./visitor.ts";
import { WatchPage } from "./watch-page.tsx";
import { WelcomePage } from "./welcome-page.tsx";

const NOTHING = new Cell(undefined);

export function LobbySite({ route }: { route: LobbyRoute }): JSX.Element {
  const answer = useAnswer(fetchLobby);
  const lobby = answer.value;
  const account = useAccount(Boolean(lobby));
  const me = useCell(account?.me ?? NOTHING);
  const error = useCell(account?.error ?? NOTHING);
  const visitor = lobby && account && me ? { lobby, account, me } : undefined;
  const masthead = (
    <LobbyMasthead route={route} isOff={lobby === null} visitor={visitor} error={error} />
  );
  return (
    <Masthead.Provider value={masthead}>
      {pageAt(route, { answer, account, visitor, error })}
    </Masthead.Provider>
  );
}

interface Known {
  answer: Answer<Lobby | null>;
  account: Account | undefined;
  visitor: Visitor | undefined;
  /** Why the account is not fresh. */
  error: unknown;
}

function pageAt(route: LobbyRoute, { answer, account, visitor, error }: Known): JSX.Element {
  if (route.page === "replay") return <ReplayPage />;
  if (route.page === "ticket") return <TicketPage />;
  if (route.page === "unknown") return <UnknownPage />;

  const lobby = answer.value;
  if (lobby === null) return <LobbyOffPage />;
  if (!lobby) return <WaitingPage error={answer.error} />;
  if (account && !visitor) return <WaitingPage error={error} />;
  if (route.page === "sign-in") {
    return <SignInPage key={route.token} lobby={lobby} token={route.token} me={visitor?.me} />;
  }
  if (!visitor) return <WelcomePage lobby={lobby} route={route} />;

  switch (route.page) {
    case "play":
      return <PlayPage visitor={visitor} />;
    case "join":
      return <JoinPage key={route.code} visitor={visitor} code={route.code} />;
    case "profile":
      return <ProfilePage key={route.id} visitor={visitor} id={route.id} />;
    case "watch":
      return <WatchPage key={route.id} api={visitor.account.api} id={route.id} />;
    case "leaderboard":
      return <LeaderboardPage visitor={visitor} />;
    case "live":
      return <LivePage api={visitor.account.api} />;
    default:
      return <HomePage visitor={visitor} />;
  }
}

function WaitingPage({ error }: { error: unknown }): JSX.Element {
  return (
    <Page title="Loading">
      {error ? <Failure error={error} onRetry={() => location.reload()} /> : <Loading />}
    </Page>
  );
}

function UnknownPage(): JSX.Element {
  return (
    <Prompt title="There is no such page">
      <p class="muted">If you followed a link, check that all of it was copied.</p>
      <a class="button primary" href={href({ page: "home" })}>
        Go to the home page
      </a>
    </Prompt>
  );
}
