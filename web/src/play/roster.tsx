import type { Lag } from "@tickwarden/client";
import type { JSX } from "preact";

import { Portrait } from "../skirmish/hud/portrait.tsx";
import { TeamMark } from "../skirmish/hud/team-mark.tsx";
import { type Player, SECRET_TIME } from "../skirmish/state.ts";
import { clock, duration } from "../ui/wording.ts";
import type { HudProps } from "./hud.tsx";

function troubleOf({ control }: Player, lag: Lag | undefined): string | undefined {
  if (control === "forfeited" || control === "open") return control;
  if (lag?.forfeitsInSeconds !== undefined) {
    return `away, forfeits in ${clock(lag.forfeitsInSeconds)}`;
  }
  if (control === "away") return "away";
  return lag && `lagging by ${duration(lag.behindMs)}`;
}

/** Who plays, how they are doing, and who lags or is away. */
export function Roster({ client, battle, names }: HudProps): JSX.Element {
  return (
    <ul class="field-panel play-roster" aria-label="Players">
      {battle.confirmed.players.map((player, seat) => {
        const lag = client.lagging.find((lagging) => lagging.seat === seat);
        const [{ team, hero, level, tally }, trouble] = [player, troubleOf(player, lag)];
        const [isSecret, isSeen] = [player.respawn_at === SECRET_TIME, player.body !== undefined];
        return (
          <li key={seat} data-fallen={!isSeen && !isSecret}>
            <TeamMark team={team} />
            <Portrait kind={hero} side={team} size={24} />
            <bdi>{names[seat]}</bdi>
            <span class="muted" title="Level, and heroes killed / deaths">
              Lv {isSecret && !isSeen ? "?" : level} · {tally.kills}/{isSecret ? "?" : tally.deaths}
            </span>
            {trouble && <small>{trouble}</small>}
          </li>
        );
      })}
    </ul>
  );
}
