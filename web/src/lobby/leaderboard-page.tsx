import type { JSX } from "preact";
import { useCallback } from "preact/hooks";

import { MODES, type Mode } from "../api/lobby-types.ts";
import { Badge, Name } from "../ui/marks.tsx";
import { Card, Heading, Page } from "../ui/page.tsx";
import { href } from "../ui/route.ts";
import { Awaited, Empty } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { useAnswer } from "../ui/use-answer.ts";
import { Avatar } from "./avatar.tsx";
import type { Visitor } from "./visitor.ts";

const NUMBERS = ["Rating", "W–L–D"];

export function LeaderboardPage({ visitor }: { visitor: Visitor }): JSX.Element {
  return (
    <Page title="Leaderboard">
      <Heading title="Leaderboard" lead="The best 50 in each mode. Only rated matches count." />
      <div class="boards">
        {MODES.map((mode) => (
          <Board key={mode} visitor={visitor} mode={mode} />
        ))}
      </div>
    </Page>
  );
}

function Board({ visitor, mode }: { visitor: Visitor; mode: Mode }): JSX.Element {
  const { api } = visitor.account;
  const load = useCallback((signal: AbortSignal) => api.leaderboard(mode, signal), [api, mode]);
  return (
    <Card title={mode}>
      <Awaited answer={useAnswer(load)}>
        {({ players }) =>
          players.length === 0 ? (
            <Empty title="Nobody is ranked yet">
              <a href={href({ page: "home" })}>Play a rated {mode}</a> to be the first.
            </Empty>
          ) : (
            <Table
              label={`Best in ${mode}`}
              columns={["#", "Player", ...NUMBERS]}
              numbers={NUMBERS}
            >
              {players.map((player, index) => {
                const { rating, wins, losses, draws } = player.standings[mode];
                return (
                  <tr key={player.id}>
                    <td class="muted">{index + 1}</td>
                    <td class="who">
                      <div>
                        <a class="plain" href={href({ page: "profile", id: player.id })}>
                          <Avatar player={player} />
                          <Name text={player.name} />
                        </a>
                        {player.id === visitor.me.player.id && <Badge tone="info">You</Badge>}
                      </div>
                    </td>
                    <td class="number">
                      <strong>{rating}</strong>
                    </td>
                    <td class="number muted unbroken">{[wins, losses, draws].join("–")}</td>
                  </tr>
                );
              })}
            </Table>
          )
        }
      </Awaited>
    </Card>
  );
}
