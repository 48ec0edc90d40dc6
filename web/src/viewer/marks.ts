import type { Recording } from "./recording.ts";

/** Something that happened to a seat, to show on the seek bar. */
export interface Mark {
  kind: "disconnected" | "forfeited" | "diverged";
  frame: number;
  seat: number;
}

/** More would cover the bar, and a file may claim millions. */
const MAX_MARKS = 150;
const MAX_EVENTS_READ = 5000;

export function marksOf({ events, divergences, result }: Recording): Mark[] {
  // The referee may find a divergence only after the match, and then the result alone has it.
  const judged = (result?.seats ?? [])
    .slice(0, MAX_MARKS)
    .flatMap(({ seat, diverged_at: frame }) =>
      frame && !divergences.some((found) => found.seat === seat) ? { seat, frame } : [],
    );
  const diverged = [...divergences, ...judged].map(({ seat, frame }): Mark => ({
    kind: "diverged",
    frame,
    seat,
  }));
  const logged = (wanted: "disconnected" | "forfeited"): Mark[] =>
    events
      .slice(0, MAX_EVENTS_READ)
      .flatMap(({ kind, frame, seat }) => (kind === wanted ? { kind, frame, seat } : []));
  // The gravest are kept first, and drawn last.
  const marks = [...logged("forfeited"), ...diverged, ...logged("disconnected")];
  return marks.slice(0, MAX_MARKS).reverse();
}
