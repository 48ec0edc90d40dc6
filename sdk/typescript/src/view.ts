/** What to draw: `previous` blended towards `current` by `fraction`. */
export interface View<Picture> {
  /** Of the frame before, or the last view of a streamed match. After a jump it is `current`. */
  readonly previous: Picture;
  readonly current: Picture;
  /** From 0 to 1. */
  readonly fraction: number;
  /** The frame of `current`. */
  readonly frame: number;
  /** The frame of `previous`. */
  readonly previousFrame: number;
}

interface Shot<Picture> {
  readonly frame: number;
  readonly picture: Picture;
}

/** Keeps the last two pictures of a game, so that no frame is pictured twice. */
export class Camera<Picture> {
  readonly #take: () => Picture;
  #older: Shot<Picture> | undefined;
  #newer: Shot<Picture> | undefined;

  constructor(take: () => Picture) {
    this.#take = take;
  }

  /** Pictures the game, which stands at `frame`. */
  shoot(frame: number): Picture {
    if (this.#newer?.frame !== frame) {
      this.#older = this.#newer;
      this.#newer = { frame, picture: this.#take() };
    }
    return this.#newer.picture;
  }

  /** The view of the game, which came to `frame` from `span` frames before. */
  view(frame: number, fraction: number, span = 1): View<Picture> {
    const current = this.shoot(frame);
    const before = this.#older?.frame === frame - span ? this.#older : { frame, picture: current };
    return { previous: before.picture, previousFrame: before.frame, current, frame, fraction };
  }

  /** For when the game's past has changed. */
  forget(): void {
    this.#older = this.#newer = undefined;
  }
}
