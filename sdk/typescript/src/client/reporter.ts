import { create, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import { ReportSchema, type Welcome } from "../generated/play_pb.ts";
import type { Connection } from "../link/connection.ts";
import type { ConfirmedGame } from "./confirmed.ts";

export type Report = NonNullable<MessageInitShape<typeof ReportSchema>["kind"]>;

/** Enough for all that a lost connection had on its way. Past it, the oldest go unreported. */
const MAX_KEPT_HASHES = 4096;
/** The protocol's limit on the hashes that are sent again after a move. */
const MAX_RESENT_HASHES = 256;
/** Hashes wait while this much is unacknowledged, so that a long catch-up cannot pile them up. */
const MAX_BACKLOG_BYTES = 64 * 1024;
/** The protocol's pace for `ran`. */
export const RAN_EVERY_MS = 500;

export function report(connection: Connection, kind: Report, number = 0): void {
  connection.send("control", toBinary(ReportSchema, create(ReportSchema, { kind, number })));
}

/** Tells the server how the confirmed game is doing: its hashes, its progress and its ending. */
export class Reporter {
  #hashes: { frame: number; hash: Uint8Array }[] = [];
  #hashEvery = 1;
  /** The server has the hashes up to here, or they are on their way on this connection. */
  #sentThrough = 0;
  #reportedAt = -Infinity;
  #hasClaimed = false;

  welcomed({ hashEvery, hashedThrough }: Welcome): void {
    this.#hashEvery = hashEvery;
    this.#sentThrough = hashedThrough;
    this.#hasClaimed = false;
  }

  /** Takes the hash of the frame that the game has just run, if the server wants it. */
  stepped({ frame, simulation }: ConfirmedGame): void {
    const hashedThrough = Math.max(this.#sentThrough, this.#hashes.at(-1)?.frame ?? 0);
    if (frame <= hashedThrough || frame % this.#hashEvery !== 0) return;
    const count = this.#hashes.push({ frame, hash: simulation.hash() });
    if (count > MAX_KEPT_HASHES) this.#hashes.shift();
  }

  /** Takes back what it knows of later frames, and any claim. */
  forgetAfter(frame: number): void {
    this.#hashes = this.#hashes.filter((hashed) => hashed.frame <= frame);
    this.#hasClaimed = false;
  }

  /** The old server took its last hashes with it, so the newest that it was sent are kept. */
  moved(frame: number): void {
    this.forgetAfter(frame);
    this.#hashes.splice(0, Math.max(this.#firstUnsent - MAX_RESENT_HASHES, 0));
  }

  send(connection: Connection, game: ConfirmedGame, now: number): void {
    if (connection.backlog > MAX_BACKLOG_BYTES) return;
    for (const value of this.#hashes.slice(this.#firstUnsent)) {
      report(connection, { case: "hash", value });
      this.#sentThrough = value.frame;
      this.#reportedAt = now;
    }
    const { frame, outcome } = game;
    if (outcome && !this.#hasClaimed) {
      const claimed = { places: Uint8Array.from(outcome.places), summary: outcome.summary };
      const value = { frame, hash: game.simulation.hash(), outcome: claimed };
      report(connection, { case: "claim", value });
      this.#hasClaimed = true;
    } else if (!outcome && now - this.#reportedAt >= RAN_EVERY_MS) {
      report(connection, { case: "ran", value: frame });
      this.#reportedAt = now;
    }
  }

  get #firstUnsent(): number {
    return this.#hashes.findLastIndex(({ frame }) => frame <= this.#sentThrough) + 1;
  }
}
