import type { JSX } from "preact";

import type { Progress } from "../api/types.ts";

/** A player's level, and how far it is to the next. */
export function Level({ progress }: { progress: Progress }): JSX.Element {
  const { level, experience, level_experience, next_level_experience } = progress;
  const left = next_level_experience === undefined ? undefined : next_level_experience - experience;
  return (
    <div class="level" role="group" aria-label="Level">
      <strong>Level {level}</strong>
      <progress
        aria-label="Experience"
        value={left === undefined ? 1 : experience - level_experience}
        max={next_level_experience === undefined ? 1 : next_level_experience - level_experience}
      />
      <small class="muted">
        {experience.toLocaleString("en")} XP
        {left !== undefined && `, ${left.toLocaleString("en")} more to level ${level + 1}`}
      </small>
    </div>
  );
}
