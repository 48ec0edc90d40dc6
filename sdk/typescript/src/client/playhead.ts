/** Changes of speed that the eye forgives. */
const MIN_SPEED = 0.8;
const MAX_SPEED = 1.25;

/** A position in frames that follows a target smoothly. Frame N runs when it reaches N. */
export class Playhead {
  position = 0;

  /** Moves on by about `elapsed` frames, towards `target` and no further than `limit`. */
  follow(target: number, elapsed: number, limit: number): void {
    const slowest = this.position + elapsed * MIN_SPEED;
    const fastest = this.position + elapsed * MAX_SPEED;
    this.position = Math.min(Math.max(target, slowest), fastest, limit);
  }

  /** How far to blend towards `frame`, if that is the last to have run, from `span` frames before. */
  fractionOf(frame: number, span = 1): number {
    return Math.min(Math.max((this.position - frame - 1 + span) / span, 0), 1);
  }
}
