import type { Recording } from "./recording.ts";

/** Something that happened to a seat, to show on the seek bar. */
export interface Mark {
  kind: "disconnected" | "forfeited" | "diverged";
  frame: number;
  seat: number;
}

/** More would cover the bar, and a file may claim millions. */
const MAX_MARKS_OF_A_KIND = 60;

export function marksOf({ events, divergences, result }: Recording): Mark[] {
  const logged = (kind: "disconnected" | "forfeited"): Mark[] =>
    events.flatMap(({ frame, seat, ...event }) =>
      event.kind === kind ? { kind, frame, seat } : [],
    );
  // The referee may find a divergence only after the match, and then the result alone has it.
  const judged = (result?.seats ?? []).flatMap(({ seat, diverged_at: frame }) =>
    frame && !divergences.some((found) => found.seat === seat) ? { seat, frame } : [],
  );
  const diverged = [...divergences, ...judged].map(({ seat, frame }): Mark => ({
    kind: "diverged",
    frame,
    seat,
  }));
  return [logged("disconnected"), logged("forfeited"), diverged].flatMap((marks) =>
    marks.slice(0, MAX_MARKS_OF_A_KIND),
  );
}
