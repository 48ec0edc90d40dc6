import { sha256 } from "@noble/hashes/sha2.js";
import type { Log } from "../game/log.ts";
import type { Connection } from "../link/connection.ts";
import type { HeldTag } from "./frame-tags.ts";
import { report, type Report } from "./reporter.ts";

/** The protocol's limits on a part, and on what is unacknowledged. */
const PART_BYTES = 16 * 1024;
const MAX_BACKLOG_BYTES = 64 * 1024;

/** A log, and the frame tag that proves it up to some frame. */
export interface TaggedLog {
  readonly log: Log;
  readonly tag: HeldTag;
}

/** The answer to one `TailWanted`. Drop it at the welcome, which may cut the log that it reads. */
export class TailUpload {
  readonly connection: Connection;
  readonly #reports: Iterator<Report, void>;

  constructor(connection: Connection, afterFrame: number, held: TaggedLog | undefined) {
    this.connection = connection;
    this.#reports = tailReports(afterFrame, held);
  }

  /** Sends as much as the server's acknowledgements leave room for. */
  send(): void {
    while (this.connection.backlog + PART_BYTES <= MAX_BACKLOG_BYTES) {
      const next = this.#reports.next();
      if (next.done) return;
      report(this.connection, next.value);
    }
  }
}

function* tailReports(afterFrame: number, held: TaggedLog | undefined): Generator<Report, void> {
  if (!held || held.tag.frame <= afterFrame) {
    yield { case: "tail", value: {} };
    return;
  }
  const { epoch, frame: lastFrame, tag } = held.tag;
  const hash = sha256.create();
  let logBytes = 0;
  for (const part of held.log.encode(0, lastFrame, PART_BYTES)) {
    hash.update(part);
    logBytes += part.length;
  }
  yield { case: "tail", value: { epoch, lastFrame, logBytes, logSha256: hash.digest(), tag } };
  for (const value of held.log.encode(afterFrame, lastFrame, PART_BYTES)) {
    yield { case: "tailPart", value };
  }
}
