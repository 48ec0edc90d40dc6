import type { JSX } from "preact";

import { MODES, type Me, type Member } from "../api/lobby-types.ts";
import { TEAM_NAMES } from "../skirmish/wording.ts";
import { Badge, Name, teamColour } from "../ui/marks.tsx";
import { Card } from "../ui/page.tsx";
import { Failure } from "../ui/states.tsx";
import { capitalised } from "../ui/wording.ts";
import { Avatar } from "./avatar.tsx";
import { Invitation } from "./invitation.tsx";
import { obstacleToStart } from "./obstacles.ts";
import { type LobbyAction, useLobbyAction } from "./use-lobby-action.ts";
import type { Visitor } from "./visitor.ts";

type Party = NonNullable<Me["party"]>;

export function PartyCard({ visitor, party }: { visitor: Visitor; party: Party }): JSX.Element {
  const { account, me } = visitor;
  const { act, error } = useLobbyAction(account);
  const leave = (
    <button class="small" onClick={() => act((api) => api.removeMember(me.player.id))}>
      Leave the party
    </button>
  );
  const isLeader = party.leader === me.player.id;
  const ownTeam = party.members.find((member) => member.id === me.player.id)?.team;
  const likeliestMode = MODES.find((mode) => !obstacleToStart(me, mode));
  return (
    <Card title="Your party" aside={leave}>
      <Invitation code={party.code} />
      <div class="teams">
        {TEAM_NAMES.map((name, team) => {
          const members = party.members.filter((member) => member.team === team);
          return (
            <section key={team} aria-label={`${name} team`} style={{ "--tone": teamColour(team) }}>
              <h3 class="toned">{name} team</h3>
              <ul>
                {members.map((member) => (
                  <MemberRow key={member.id} me={me} member={member} act={act} />
                ))}
                {members.length === 0 && <li class="muted">Bots, unless a friend joins</li>}
              </ul>
            </section>
          );
        })}
      </div>
      <div class="row">
        {isLeader &&
          MODES.map((mode) => (
            <button
              key={mode}
              class={mode === likeliestMode ? "primary" : undefined}
              disabled={Boolean(obstacleToStart(me, mode))}
              onClick={() => act((api) => api.startMatch(mode))}
            >
              Start a private {mode}
            </button>
          ))}
        {!isLeader && !me.queue && !me.match && (
          <>
            <span class="spinner" />
            <span class="grows">Waiting for the leader to start a match</span>
          </>
        )}
        <button onClick={() => act((api) => api.change({ team: ownTeam === 0 ? 1 : 0 }))}>
          Switch team
        </button>
      </div>
      <small class="muted">
        {isLeader && (obstacleToStart(me, "2v2") ?? obstacleToStart(me, "1v1"))} A private match is
        unrated, and bots take its empty seats. In a queue, the whole party is one team.
      </small>
      <Failure error={error} />
    </Card>
  );
}

interface MemberRowProps {
  me: Me;
  member: Member;
  act: LobbyAction["act"];
}

function MemberRow({ me, member, act }: MemberRowProps): JSX.Element {
  const { id, name, loadout, is_here } = member;
  const [self, leader] = [me.player.id, me.party?.leader];
  const roles = [loadout, id === leader && "leader", id === self && "you"].filter(Boolean);
  return (
    <li>
      <Avatar player={member} />
      <div>
        <Name text={name} />
        <small class="muted">{capitalised(roles.join(", "))}</small>
      </div>
      {is_here ? <Badge tone="good">Here</Badge> : <Badge tone="warn">Away</Badge>}
      {self === leader && id !== self && (
        <button
          class="small"
          aria-label={`Remove ${name}`}
          onClick={() => act((api) => api.removeMember(id))}
        >
          Remove
        </button>
      )}
    </li>
  );
}
