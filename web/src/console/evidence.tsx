// What the parts of a match's page share, and the two things that all of them point to.

import type { JSX } from "preact";

import type { Report, Seat } from "../api/operator-types.ts";
import { Name, teamColour } from "../ui/marks.tsx";
import { href } from "../ui/route.ts";
import { clock } from "../ui/wording.ts";

export interface Evidence {
  id: string;
  report: Report;
  /** By seat. */
  names: string[];
}

export function frameText({ report }: Evidence, frame: number): string {
  return `frame ${frame} (${clock(frame / report.frame_rate)})`;
}

export function frameHref({ id }: Evidence, frame: number): string {
  return href({ page: "review", id, frame });
}

export function FrameLink({ evidence, frame }: { evidence: Evidence; frame: number }): JSX.Element {
  return (
    <a class="unbroken" href={frameHref(evidence, frame)}>
      {frameText(evidence, frame)}
    </a>
  );
}

export function SeatLabel({ names, seat }: { names: string[]; seat: Seat }): JSX.Element {
  const about = `Seat ${seat.seat}, of team ${seat.team}`;
  return (
    <span class="seat-label">
      <span class="seat-number" title={about} style={{ "--tone": teamColour(seat.team) }}>
        <span class="unseen">Seat </span>
        {seat.seat}
      </span>{" "}
      <Name text={names[seat.seat] ?? ""} />
    </span>
  );
}
