// What the viewer, the sandboxed frame and the worker in it say to each other.

/** One picture to draw. */
export interface Request {
  /** What the game's `describe` gave. */
  readonly json: string;
  /** In CSS pixels, each of which is `ratio` of the screen's. */
  readonly width: number;
  readonly height: number;
  readonly ratio: number;
  readonly frame: number;
  /** By seat. */
  readonly names: readonly string[];
}

/** The script comes first, and once. */
export type ToFrame = { readonly script: string } | Request;

/** One for each request. Without an error, the picture is on the screen. */
export interface FromFrame {
  readonly error?: string;
}
