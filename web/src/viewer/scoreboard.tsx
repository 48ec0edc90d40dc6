import type { JSX } from "preact";

import { Button, keepFocus } from "../skirmish/hud/button.tsx";
import { Portrait } from "../skirmish/hud/portrait.tsx";
import { TeamMark } from "../skirmish/hud/team-mark.tsx";
import { useKeys } from "../skirmish/hud/use-keys.ts";
import { TEAMS } from "../skirmish/kinds.ts";
import { type State, type Viewpoint, armyOf } from "../skirmish/state.ts";
import { teamName } from "../skirmish/wording.ts";
import type { Screening } from "./screening.ts";

const VIEWPOINTS: Viewpoint[] = [undefined, ...TEAMS];

interface ScoreboardProps {
  screening: Screening;
  state: State;
  names: readonly string[];
}

/** How each seat stands, whose hero the camera follows, and whose fog is shown. */
export function Scoreboard({ screening, state, names }: ScoreboardProps): JSX.Element {
  const { viewpoint, followed, stage } = screening;
  const next = VIEWPOINTS[VIEWPOINTS.indexOf(viewpoint) + 1];
  useKeys({ f: () => screening.setViewpoint(next) });
  return (
    <section class="field-panel viewer-scoreboard" aria-label="Scoreboard">
      <table class="field-table">
        <thead>
          <tr>
            <th>Follow</th>
            <th title="Level">Lv</th>
            <th title="Heroes killed / deaths">K/D</th>
            <th>Gold</th>
            <th>Army</th>
          </tr>
        </thead>
        <tbody>
          {state.players.map(({ team, hero, level, tally, gold, control }, seat) => (
            <tr key={seat} aria-current={stage.camera.isFollowing && followed === seat}>
              <th scope="row">
                <button onMouseDown={keepFocus} onClick={() => screening.follow(seat)}>
                  <TeamMark team={team} />
                  <Portrait kind={hero} side={team} size={22} />
                  <bdi>{names[seat]}</bdi>
                  {(control === "away" || control === "forfeited") && <small>{control}</small>}
                </button>
              </th>
              <td>{level}</td>
              <td>
                {tally.kills}/{tally.deaths}
              </td>
              <td>{gold}</td>
              <td>{armyOf(state, seat).length}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div class="viewer-choices" role="group" aria-label="Fog">
        <span class="muted">Fog</span>
        {VIEWPOINTS.map((choice) => {
          const name = choice === undefined ? "None" : teamName(choice);
          const choose = (): void => screening.setViewpoint(choice);
          return (
            <Button
              key={name}
              label={name}
              hotkey="F"
              isPressed={choice === viewpoint}
              onClick={choose}
            >
              {name}
            </Button>
          );
        })}
      </div>
    </section>
  );
}
