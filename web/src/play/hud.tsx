import type { Client } from "@tickwarden/client";
import type { JSX } from "preact";

import { MinimapPanel } from "../skirmish/hud/minimap-panel.tsx";
import { Standing } from "../skirmish/hud/standing.tsx";
import type { State } from "../skirmish/state.ts";
import type { Battle } from "./battle.ts";
import { Chat } from "./chat.tsx";
import { CommandBar } from "./command-bar.tsx";
import { FirstSteps } from "./first-steps.tsx";
import type { Journal } from "./journal.ts";
import { Menu } from "./menu.tsx";
import { Notices } from "./notices.tsx";
import { Roster } from "./roster.tsx";

export interface HudProps {
  client: Client<State>;
  battle: Battle;
  journal: Journal;
  /** By seat. */
  names: readonly string[];
  onLeave: () => void;
}

/** All that lies over the field while the match is played. */
export function Hud(props: HudProps): JSX.Element {
  const { battle } = props;
  return (
    <>
      <Roster {...props} />
      <Standing state={battle.confirmed} ownTeam={battle.team} />
      <Menu {...props} />
      <FirstSteps battle={battle} />
      <Notices {...props} />
      <Chat {...props} />
      <MinimapPanel
        stage={battle.stage}
        onPress={(at, button) => battle.controls.pressMinimap(at, button)}
      />
      <CommandBar battle={battle} />
    </>
  );
}
