// Why a match cannot be asked for just now. The lobby decides; this only spares a player the try.

import type { Me, Mode } from "../api/lobby-types.ts";

const TEAM_SIZES: Record<Mode, number> = { "1v1": 1, "2v2": 2 };

function obstacleToAnyMatch({ match, queue, party, player }: Me): string | undefined {
  if (match) return "Finish your match first.";
  if (party && party.leader !== player.id) return "The party’s leader chooses the match.";
  if (queue) return "You are in the queue.";
  return undefined;
}

export function obstacleToQueue(me: Me, mode: Mode): string | undefined {
  const isTooLarge = (me.party?.members.length ?? 1) > TEAM_SIZES[mode];
  const tooLarge =
    "A party queues as one team, so 1v1 is for a player alone and 2v2 for up to two.";
  return obstacleToAnyMatch(me) ?? (isTooLarge ? tooLarge : undefined);
}

export function obstacleToStart(me: Me, mode: Mode): string | undefined {
  const members = me.party?.members ?? [];
  const sizes = [0, 1].map((team) => members.filter((member) => member.team === team).length);
  const isTooLarge = Math.max(...sizes) > TEAM_SIZES[mode];
  const tooLarge = `A team has too many players for ${mode}.`;
  return obstacleToAnyMatch(me) ?? (isTooLarge ? tooLarge : undefined);
}
