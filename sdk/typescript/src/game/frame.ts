import { Reader, type Writer } from "../bytes.ts";

/** One step's input. */
export interface Frame {
  /** From 1. */
  readonly number: number;
  readonly entries: readonly Entry[];
}

export type Entry = Command | LogEvent;

/** What a player sent. It has all that the game ABI gives the referee, and nothing more. */
export interface Command {
  readonly kind: "command";
  readonly seat: number;
  readonly payload: Uint8Array;
}

/** A command as the log has it. Its number belongs to the seat, and only ever rises. */
export interface NumberedCommand {
  readonly number: number;
  readonly payload: Uint8Array;
}

/**
 * `backend` was posted by the studio's backend, and `joined` gives a seat to a player. The body of
 * each is JSON text, or for `joined` perhaps empty. `unknown` is an event from a later release.
 */
export type EventKind =
  "disconnected" | "reconnected" | "forfeited" | "end" | "backend" | "joined" | "unknown";

/** A seat forfeits by one of the first three, and a match ends by one of the last three. */
export type EventCause = "abandoned" | "surrendered" | "operator" | "timeUp" | "forfeit";

/** What the server wrote in the log. */
export interface LogEvent {
  readonly kind: EventKind;
  readonly frame: number;
  /** 255 for `end`, and for a `backend` event that concerns no seat. */
  readonly seat: number;
  /** For `forfeited` and `end`, unless it is from a later release. */
  readonly cause: EventCause | undefined;
  /** The kind as the game ABI numbers it. This and `body` are what the game is given. */
  readonly code: number;
  readonly body: Uint8Array;
}

export const COMMAND_CODE = 0;
/** An entry's first byte is a command's seat below this, and this plus an event's kind above. */
const FIRST_EVENT_TAG = 64;
const EVENT_KINDS = [
  undefined,
  "disconnected",
  "reconnected",
  "forfeited",
  "end",
  "backend",
  "joined",
] as const;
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
    return this.#read().map(({ entry }) => entry);
  }

  commandsOf(seat: number): NumberedCommand[] {
    return this.#read().flatMap(({ entry, number }) =>
      entry.kind === "command" && entry.seat === seat ? [{ number, payload: entry.payload }] : [],
    );
  }

  get byteLength(): number {
    return this.#bytes.length;
  }

  /** Writes the frame behind its length. */
  writeTo(writer: Writer): void {
    writer.varint(this.#bytes.length).put(this.#bytes);
  }

  #read(): { entry: Entry; number: number }[] {
    const reader = new Reader(this.#bytes);
    const entries = [];
    while (reader.remaining > 0) {
      const tag = reader.u8();
      const isCommand = tag < FIRST_EVENT_TAG;
      const [seat, number] = isCommand ? [tag, reader.varint()] : [reader.u8(), 0];
      const body = reader.take(reader.varint());
      if (tag === FIRST_EVENT_TAG) throw new RangeError("a command has no number");
      const code = isCommand ? COMMAND_CODE : tag - FIRST_EVENT_TAG;
      entries.push({ entry: entryOf(this.number, code, seat, body), number });
    }
    return entries;
  }
}

/** The entry that has these parts in the game ABI. */
export function entryOf(frame: number, code: number, seat: number, body: Uint8Array): Entry {
  if (code === COMMAND_CODE) return { kind: "command", seat, payload: body };
  const kind = EVENT_KINDS[code] ?? "unknown";
  const cause = body[0] === undefined ? undefined : CAUSES[kind]?.[body[0]];
  return { kind, frame, seat, cause, code, body };
}
