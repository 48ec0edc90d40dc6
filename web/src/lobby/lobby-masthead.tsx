import type { JSX } from "preact";

import { Name } from "../ui/marks.tsx";
import { NavBar, type NavLink } from "../ui/nav-bar.tsx";
import { type LobbyRoute, href } from "../ui/route.ts";
import { Avatar } from "./avatar.tsx";
import { QueueStatus } from "./queue-status.tsx";
import type { Visitor } from "./visitor.ts";
import { WayBack } from "./way-back.tsx";

const LOBBY_LINKS: NavLink[] = [
  { label: "Play", to: { page: "home" } },
  { label: "Live", to: { page: "live" } },
  { label: "Leaderboard", to: { page: "leaderboard" } },
];
const TICKET_LINK: NavLink = { label: "Tickets", to: { page: "ticket" } };
const OTHER_LINKS: NavLink[] = [
  { label: "Replays", to: { page: "replay" } },
  { label: "Console", to: { page: "overview" } },
];

interface LobbyMastheadProps {
  route: LobbyRoute;
  isOff: boolean;
  visitor: Visitor | undefined;
  /** Why the visitor's account is not fresh. */
  error: unknown;
}

/** The links, and below them whatever a player must know on every page. */
export function LobbyMasthead({ route, isOff, visitor, error }: LobbyMastheadProps): JSX.Element {
  const player = visitor?.me.player;
  return (
    <>
      <NavBar links={[...(isOff ? [TICKET_LINK] : LOBBY_LINKS), ...OTHER_LINKS]}>
        {player && (
          <a href={href({ page: "profile", id: player.id })}>
            <span class="unseen">Your profile:</span>
            <Avatar player={player} />
            <Name text={player.name} />
          </a>
        )}
      </NavBar>
      {visitor && (
        <div class="site-column alerts">
          {error !== undefined && (
            <p class="note warn" role="alert">
              The lobby is not answering. Trying again…
            </p>
          )}
          {visitor.me.match && route.page !== "play" && <WayBack account={visitor.account} />}
          {visitor.me.queue && <QueueStatus account={visitor.account} queue={visitor.me.queue} />}
        </div>
      )}
    </>
  );
}
