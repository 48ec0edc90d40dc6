import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { errorText } from "../ui/wording.ts";
import type { Screening } from "./screening.ts";

/** Laying out more text than this ten times a second would freeze the page. */
const MAX_CHARACTERS = 30_000;

function textOf(screening: Screening): string {
  try {
    const json = screening.describe();
    const text = json.length > MAX_CHARACTERS ? json : JSON.stringify(JSON.parse(json), null, 2);
    return text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text;
  } catch (error) {
    return `The game does not describe its state. ${errorText(error)}`;
  }
}

interface StateTextProps {
  screening: Screening;
  game: string;
  frame: number;
}

/** Stands in for the battlefield, for a game that this page cannot draw. */
export function StateText({ screening, game, frame }: StateTextProps): JSX.Element {
  const shown = useMemo(() => ({ frame, text: textOf(screening) }), [screening, frame]);
  return (
    <section class="viewer-state" aria-label="State">
      <h1>
        <bdi>{game}</bdi>
      </h1>
      <p class="muted">This page draws only Skirmish. Here is the state at frame {shown.frame}.</p>
      <pre>{shown.text}</pre>
    </section>
  );
}
