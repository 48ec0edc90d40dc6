import { Reader, type Writer } from "../bytes.ts";

/** One step's input. */
export interface Frame {
  /** From 1. */
  readonly number: number;
  readonly entries: readonly Entry[];
}

export type Entry = Command | LogEvent;

/** What a player sent. */
export interface Command {
  readonly kind: "command";
  readonly seat: number;
  /** It belongs to the seat, and only ever rises. */
  readonly number: number;
  readonly payload: Uint8Array;
}

/** `unknown` is an event from a later release. */
export type EventKind = "disconnected" | "reconnected" | "forfeited" | "end" | "unknown";

/** A seat forfeits by one of the first three, and a match ends by one of the last three. */
export type EventCause = "abandoned" | "surrendered" | "operator" | "timeUp" | "forfeit";

/** What the server wrote in the log. */
export interface LogEvent {
  readonly kind: EventKind;
  readonly frame: number;
  /** 255 for `end`. */
  readonly seat: number;
  /** For `forfeited` and `end`, unless it is from a later release. */
  readonly cause: EventCause | undefined;
  /** The kind as the game ABI numbers it. This and `body` are what the game is given. */
  readonly code: number;
  readonly body: Uint8Array;
}

/** An entry's first byte is a command's seat below this, and this plus an event's kind above. */
const FIRST_EVENT_TAG = 64;
const EVENT_KINDS = [undefined, "disconnected", "reconnected", "forfeited", "end"] as const;
const CAUSES: Partial<Record<EventKind, readonly EventCause[]>> = {
  forfeited: ["abandoned", "surrendered", "operator"],
  end: ["timeUp", "forfeit", "operator"],
};

/** A frame in the log's encoding. Entries take far more memory than bytes, so none is kept. */
export class LoggedFrame implements Frame {
  readonly number: number;
  readonly #bytes: Uint8Array;

  constructor(number: number, bytes: Uint8Array) {
    this.number = number;
    this.#bytes = bytes;
  }

  get entries(): Entry[] {
    const reader = new Reader(this.#bytes);
    const entries: Entry[] = [];
    while (reader.remaining > 0) entries.push(readEntry(reader, this.number));
    return entries;
  }

  get byteLength(): number {
    return this.#bytes.length;
  }

  /** Writes the frame behind its length. */
  writeTo(writer: Writer): void {
    writer.varint(this.#bytes.length).put(this.#bytes);
  }
}

function readEntry(reader: Reader, frame: number): Entry {
  const tag = reader.u8();
  if (tag < FIRST_EVENT_TAG) {
    const number = reader.varint();
    return { kind: "command", seat: tag, number, payload: reader.take(reader.varint()) };
  }
  const code = tag - FIRST_EVENT_TAG;
  const kind = EVENT_KINDS[code] ?? "unknown";
  const seat = reader.u8();
  const body = reader.take(reader.varint());
  const cause = body[0] === undefined ? undefined : CAUSES[kind]?.[body[0]];
  return { kind, frame, seat, cause, code, body };
}
