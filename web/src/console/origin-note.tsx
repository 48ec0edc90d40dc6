import type { JSX } from "preact";

import type { Match } from "../api/types.ts";
import { href } from "../ui/route.ts";
import { duration } from "../ui/wording.ts";
import type { Evidence } from "./evidence.tsx";

interface OriginNoteProps {
  match: Match;
  evidence: Evidence | undefined;
}

/** Says where the log came from, unless a room made all of it. */
export function OriginNote({ match: { from }, evidence }: OriginNoteProps): JSX.Element | null {
  const offline = evidence?.report.offline;
  if (from) {
    return (
      <p class="note">
        This is a fork. Its first {from.frame} frames are those of match{" "}
        <a class="mono" href={href({ page: "report", id: from.match })}>
          {from.match}
        </a>
        .
      </p>
    );
  }
  if (!offline) return null;
  return (
    <p class="note">
      This is an offline run: {duration(offline.game_time_ms)} of play, uploaded{" "}
      {duration(offline.wall_ms)} after its creation.{" "}
      {offline.max_speed !== undefined && `Its speed was bounded to ${offline.max_speed}. `}
      The result shows that these commands give it, and not that a person gave them.
    </p>
  );
}
