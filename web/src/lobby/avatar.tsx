import type { JSX } from "preact";

import { distinctColour } from "../ui/marks.tsx";

const COLOURS = 24;
const letters = new Intl.Segmenter();

/** A player's initial, in a colour that tells namesakes apart. */
export function Avatar({ player }: { player: { id: string; name: string } }): JSX.Element {
  const index = new TextEncoder().encode(player.id).reduce((sum, byte) => sum + byte, 0) % COLOURS;
  return (
    <span class="avatar" style={{ "--tone": distinctColour(index) }} aria-hidden="true">
      {letters.segment(player.name).containing(0)?.segment.toUpperCase()}
    </span>
  );
}
