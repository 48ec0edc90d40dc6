import type { FrameTag } from "../link/items.ts";

/** A frame tag, with the epoch of the server that made it. */
export interface HeldTag extends FrameTag {
  readonly epoch: number;
}

/** The protocol's limit on tags whose frames have not arrived. */
const MAX_EARLY_TAGS = 1024;

/** Keeps the frame tag with which this client can prove the most of its log to another server. */
export class FrameTags {
  #newest: HeldTag | undefined;
  #epoch = 0;
  /** By frame. */
  readonly #early = new Map<number, Uint8Array>();

  /** That of the highest frame which the client holds. */
  get newest(): HeldTag | undefined {
    return this.#newest;
  }

  /** An earlier connection's early tags are void, since this one may bring other frames. */
  connected(epoch: number): void {
    this.#epoch = epoch;
    this.#early.clear();
  }

  /** Takes a packet's tags, after its frames have brought the log to `held` frames. */
  add(tags: readonly FrameTag[], held: number): void {
    for (const [frame, tag] of this.#early) {
      if (frame > held) continue;
      this.#early.delete(frame);
      this.#keep({ frame, tag });
    }
    for (const { frame, tag } of tags) {
      if (frame <= held) this.#keep({ frame, tag });
      else if (this.#early.size < MAX_EARLY_TAGS) this.#early.set(frame, tag);
    }
  }

  cutAfter(frame: number): void {
    if (this.#newest && this.#newest.frame > frame) this.#newest = undefined;
  }

  #keep({ frame, tag }: FrameTag): void {
    if (frame >= (this.#newest?.frame ?? 0)) this.#newest = { frame, tag, epoch: this.#epoch };
  }
}
