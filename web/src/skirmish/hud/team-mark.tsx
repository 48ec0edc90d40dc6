import type { JSX } from "preact";

import { teamName } from "../wording.ts";

/** A blue disc or a red diamond, as under the units. */
export function TeamMark({ team }: { team: number }): JSX.Element {
  return <i class="field-mark" data-team={team} role="img" aria-label={teamName(team)} />;
}
