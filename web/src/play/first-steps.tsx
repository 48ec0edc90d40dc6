import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Command } from "../skirmish/command.ts";
import { Button } from "../skirmish/hud/button.tsx";
import { playerOf } from "../skirmish/state.ts";
import type { Battle } from "./battle.ts";

/** By then a player knows the keys, and one who rejoins should not be taught them again. */
const SHOWN_FOR_MS = 180_000;

/** Each step is done once its command has been given. */
const STEPS: [Command["type"], JSX.Element][] = [
  [
    "move",
    <>
      <kbd>Right click</kbd> the ground to move your hero.
    </>,
  ],
  [
    "build",
    <>
      Press <kbd>B</kbd> and click a green square to build barracks.
    </>,
  ],
  [
    "train",
    <>
      Train troops with <kbd>Z</kbd> <kbd>X</kbd> <kbd>C</kbd>. Gold comes with time and kills.
    </>,
  ],
  [
    "cast",
    <>
      Point somewhere and press <kbd>Q</kbd> to cast an ability.
    </>,
  ],
  [
    "attack_move",
    <>
      Press <kbd>F</kbd> to select everyone, then <kbd>A</kbd> and click down a lane. Destroy the
      enemy base to win!
    </>,
  ],
];

/** Leads a newcomer through the controls, one at a time. */
export function FirstSteps({ battle }: { battle: Battle }): JSX.Element | null {
  const [isDismissed, setDismissed] = useState(false);
  const { state, seat } = battle.commander;
  const hasBarracks = playerOf(state, seat).barracks.length > 0;
  const index = STEPS.findIndex(
    ([type]) => !battle.given.has(type) && !(type === "build" && hasBarracks),
  );
  const step = STEPS[index];
  if (!step || isDismissed || state.now > SHOWN_FOR_MS) return null;
  return (
    <aside class="field-panel play-steps" aria-label="First steps">
      <small>
        Step {index + 1} of {STEPS.length}
      </small>
      <Button label="Hide the first steps" glyph="close" onClick={() => setDismissed(true)} />
      <p aria-live="polite">{step[1]}</p>
    </aside>
  );
}
