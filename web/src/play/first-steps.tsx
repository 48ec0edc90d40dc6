import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import type { Command } from "../skirmish/command.ts";
import { Button } from "../skirmish/hud/button.tsx";
import { useCell } from "../ui/cell.ts";
import { storedText } from "../ui/stored-text.ts";
import type { Battle } from "./battle.ts";

/** How many steps this browser has done, so that no reload or later match repeats them. */
const stepsDone = storedText("localStorage", "first-steps");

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
  const index = Number(useCell(stepsDone));
  const step = STEPS[index];
  const isDone = step !== undefined && battle.given.has(step[0]);
  useEffect(() => {
    if (isDone) stepsDone.set(`${index + 1}`);
  }, [isDone, index]);
  if (!step) return null;
  return (
    <aside class="field-panel play-steps" aria-label="First steps">
      <small>
        Step {index + 1} of {STEPS.length}
      </small>
      <Button
        label="Hide the first steps"
        glyph="close"
        onClick={() => stepsDone.set(`${STEPS.length}`)}
      />
      <p aria-live="polite">{step[1]}</p>
    </aside>
  );
}
