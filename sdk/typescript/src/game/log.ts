import { Reader, Writer } from "../bytes.ts";
import { LoggedFrame, type Frame, type LogEvent } from "./frame.ts";

/** The longest match is three hours at 120 Hz. The rest is for frames that follow its end. */
const MAX_FRAMES = 1_400_000;
/** 32 seats that use their whole budget for three hours send about half of this. */
const MAX_LOG_BYTES = 256 * 1024 * 1024;
/** A frame is one message of a lane. */
const MAX_FRAME_BYTES = 65_536;
/** Far more marks than a seek bar can show. Later events are still in their frames. */
const MAX_LISTED_EVENTS = 100_000;

/** A match's frames, checked as they are added. It throws a `RangeError` for bad ones. */
export class Log {
  readonly #frames: LoggedFrame[] = [];
  #events: LogEvent[] = [];
  #bytes = 0;

  get length(): number {
    return this.#frames.length;
  }

  get frames(): readonly Frame[] {
    return this.#frames;
  }

  get events(): readonly LogEvent[] {
    return this.#events;
  }

  frame(number: number): Frame | undefined {
    return this.#frames[number - 1];
  }

  /** Adds one frame, and gives it. */
  push(bytes: Uint8Array): LoggedFrame {
    if (bytes.length > MAX_FRAME_BYTES) throw new RangeError(`a frame has ${bytes.length} bytes`);
    if (this.length >= MAX_FRAMES || this.#bytes + bytes.length > MAX_LOG_BYTES) {
      throw new RangeError("the log is longer than that of any match");
    }
    const frame = new LoggedFrame(this.length + 1, bytes);
    const entries = frame.entries;
    this.#frames.push(frame);
    this.#bytes += bytes.length;
    for (const entry of entries) {
      if (entry.kind === "command" || this.#events.length >= MAX_LISTED_EVENTS) continue;
      this.#events.push(entry);
    }
    return frame;
  }

  /** Adds whole frames that stand back to back, each behind its length. */
  extend(bytes: Uint8Array): void {
    const reader = new Reader(bytes);
    while (reader.remaining > 0) this.push(reader.take(reader.varint()));
  }

  /** The frames after `after` and up to `last`, each behind its length, cut into parts. */
  *encode(after: number, last: number, partBytes: number): Generator<Uint8Array, void> {
    let writer = new Writer();
    for (const frame of this.#frames.slice(after, last)) {
      frame.writeTo(writer);
      if (writer.length < partBytes) continue;
      let rest = writer.finish();
      for (; rest.length >= partBytes; rest = rest.subarray(partBytes)) {
        yield rest.subarray(0, partBytes);
      }
      writer = new Writer().put(rest);
    }
    if (writer.length > 0) yield writer.finish();
  }

  /** Removes the frames after `frame`, and gives them. */
  cutAfter(frame: number): LoggedFrame[] {
    const dropped = this.#frames.splice(frame);
    for (const { byteLength } of dropped) this.#bytes -= byteLength;
    this.#events = this.#events.filter((event) => event.frame <= frame);
    return dropped;
  }
}
