import {
  type Frame,
  type MatchResult,
  type Setup,
  type Simulation,
  Timeline,
} from "@tickwarden/client";

/** Small enough not to be felt beside the picture. */
const BUDGET_MS = 4;

export type Finding =
  | { kind: "running"; fraction: number }
  | { kind: "ended"; frame: number; hash: string; places: readonly number[] | undefined }
  | { kind: "failed"; error: unknown };

/** Runs a recording to its end on the side, to find the hash that its frames really end on. */
export class Rerun {
  finding: Finding = { kind: "running", fraction: 0 };
  readonly #timeline: Timeline<undefined>;

  constructor(setup: Setup, frames: readonly Frame[], simulation: Simulation) {
    this.#timeline = new Timeline({
      setup,
      simulation,
      frames,
      picture: () => undefined,
      keyframeBytes: 0,
    });
    this.#timeline.seek(Infinity);
  }

  advance(): void {
    if (this.finding.kind !== "running") return;
    const timeline = this.#timeline;
    try {
      this.finding = timeline.poll(BUDGET_MS)
        ? {
            kind: "ended",
            frame: timeline.frame,
            hash: timeline.hash(),
            places: timeline.outcome?.places,
          }
        : { kind: "running", fraction: timeline.frame / timeline.length };
    } catch (error) {
      this.finding = { kind: "failed", error };
    }
  }
}

/** Whether a result names another winner than these places do. One that names none cannot. */
export function contradicts(result: MatchResult, places: readonly number[] = []): boolean {
  const firsts = [...places.keys()].filter((team) => places[team] === 1);
  if (result.outcome === "win") return firsts.length !== 1 || firsts[0] !== result.winning_team;
  if (result.outcome === "loss") return firsts.length > 0;
  return result.outcome === "draw" && firsts.length < 2;
}
