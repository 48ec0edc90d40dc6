import type { FromFrame, ToFrame } from "../drawing/messages.ts";
import { errorText } from "../ui/wording.ts";

/** Of time on the screen. A script that takes this long over one picture is in an endless loop. */
const PATIENCE_MS = 10_000;
/** A longer gap between two display frames is a hidden tab's, or a busy machine's. */
const LONGEST_DISPLAY_FRAME_MS = 250;

/** Has a game's own script draw its state, in a sandboxed frame. The script is anybody's code. */
export class Drawing {
  /** Why the script has been stopped, if it has. */
  fault: string | undefined;
  readonly #script: string;
  #frame: HTMLIFrameElement | undefined;
  /** What the last request was for. */
  #shown = "";
  /** How long it has gone unanswered, if it has. */
  #waitedMs: number | undefined;

  constructor(script: string) {
    this.#script = script;
  }

  /** Draws in this frame from when it has loaded, and until the signal. */
  attach(frame: HTMLIFrameElement, signal: AbortSignal): void {
    const begin = (): void => {
      [this.#frame, this.#shown, this.#waitedMs] = [frame, "", undefined];
      this.#send({ script: this.#script });
    };
    const hear = ({ source, data }: MessageEvent<FromFrame>): void => {
      if (source !== frame.contentWindow) return;
      this.#waitedMs = undefined;
      this.fault ??= data.error;
    };
    frame.addEventListener("load", begin, { signal });
    addEventListener("message", hear, { signal });
    signal.addEventListener("abort", () => (this.#frame = undefined));
    frame.src = "drawing.html";
  }

  /** Called on each display frame. While the script is busy, frames are skipped. */
  advance(
    elapsedMs: number,
    frame: number,
    names: readonly string[],
    describe: () => string,
  ): void {
    if (!this.#frame || this.fault !== undefined) return;
    if (this.#waitedMs !== undefined) {
      this.#waitedMs += Math.min(elapsedMs, LONGEST_DISPLAY_FRAME_MS);
      if (this.#waitedMs > PATIENCE_MS) this.fault = "it did not finish a picture";
      return;
    }
    const { clientWidth: width, clientHeight: height } = this.#frame;
    const view = { width, height, ratio: devicePixelRatio, frame, names };
    if (width * height === 0 || JSON.stringify(view) === this.#shown) return;
    [this.#shown, this.#waitedMs] = [JSON.stringify(view), 0];
    try {
      this.#send({ ...view, json: describe() });
    } catch (error) {
      this.fault = errorText(error);
    }
  }

  #send(message: ToFrame): void {
    // A sandboxed frame's origin has no name.
    this.#frame?.contentWindow?.postMessage(message, "*");
  }
}
