import { fromBinary, type DescMessage, type MessageShape } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { Reader, toHex } from "./bytes.ts";
import { crc32 } from "./crc32.ts";
import { TickwardenError } from "./error.ts";
import { TicketSchema, type OfflineRun } from "./generated/play_pb.ts";
import { SpectatorTicketSchema } from "./generated/watch_pb.ts";

/** What a spectator's ticket says, but for its pass. */
export interface SpectatorTicket {
  readonly matchId: string;
  /** `name@version` */
  readonly game: string;
  /** In hex, for {@link fetchBuild}. Undefined unless the game is a WebAssembly build. */
  readonly buildSha256: string | undefined;
  /** The center's URLs. Any of them will do. */
  readonly centers: readonly string[];
}

/** What a player's ticket says, but for its secret. */
export interface Ticket extends SpectatorTicket {
  readonly seat: number;
  /** Where the room was when the ticket was made, as `host:port`. An offline run has none. */
  readonly server: string;
  /** Whether it is for an offline run. */
  readonly isOffline: boolean;
}

/** What takes a seat. It is kept apart from the ticket's facts, which may be shown or logged. */
export interface SeatKey {
  readonly room: Uint8Array;
  readonly seat: number;
  readonly secret: Uint8Array;
}

type TicketKind = "player" | "spectator";

const PREFIXES = { player: "tw1.", spectator: "tws1." } as const;
const CHECKSUM_BYTES = 4;
const ROOM_BYTES = 16;
const SECRET_BYTES = 32;
/** The log has six bits for a seat. */
const MAX_SEAT = 63;
/** An offline run's ticket holds its setup, and the largest of those comes to 70 KiB as text. */
const MAX_TICKET_CHARACTERS = 96 * 1024;

/** Which kind of ticket the text begins like, if either. It checks no further. */
export function ticketKind(text: string): "player" | "spectator" | undefined {
  const compact = text.replace(/\s/g, "");
  if (compact.startsWith(PREFIXES.player)) return "player";
  return compact.startsWith(PREFIXES.spectator) ? "spectator" : undefined;
}

/** Reads a player's ticket, or throws an error that says what is wrong with it. */
export function readTicket(text: string): Ticket {
  return openTicket(text).ticket;
}

/** Reads a spectator's ticket, or throws an error that says what is wrong with it. */
export function readSpectatorTicket(text: string): SpectatorTicket {
  return openSpectatorTicket(text).ticket;
}

/** @internal */
export function openTicket(text: string): {
  ticket: Ticket;
  key: SeatKey;
  offline: OfflineRun | undefined;
} {
  const message = decode(text, "player", TicketSchema);
  const { roomId: room, seat, secret, server, offline } = message;
  const hasPlace = server !== "" || offline !== undefined;
  if (
    room.length !== ROOM_BYTES ||
    secret.length !== SECRET_BYTES ||
    seat > MAX_SEAT ||
    !hasPlace
  ) {
    throw new TickwardenError("ticket", "The ticket lacks its server, room, seat or secret.");
  }
  return {
    ticket: { ...factsOf(message), seat, server, isOffline: offline !== undefined },
    key: { room, seat, secret },
    offline,
  };
}

export function openSpectatorTicket(text: string): { ticket: SpectatorTicket; pass: string } {
  const message = decode(text, "spectator", SpectatorTicketSchema);
  return { ticket: factsOf(message), pass: toHex(message.pass) };
}

function factsOf(
  message: MessageShape<typeof TicketSchema | typeof SpectatorTicketSchema>,
): SpectatorTicket {
  const { matchId, game, centers } = message;
  return { matchId, game, centers, buildSha256: toHex(message.buildSha256) || undefined };
}

function decode<Schema extends DescMessage>(
  text: string,
  kind: TicketKind,
  schema: Schema,
): MessageShape<Schema> {
  if (text.length > MAX_TICKET_CHARACTERS) {
    throw new TickwardenError("ticket", "This is too long to be a ticket.");
  }
  const compact = text.replace(/\s/g, "");
  if (ticketKind(compact) !== kind) throw new TickwardenError("ticket", whyNot(compact, kind));
  try {
    const bytes = base64Decode(compact.slice(PREFIXES[kind].length));
    const reader = new Reader(bytes);
    const body = reader.take(Math.max(bytes.length - CHECKSUM_BYTES, 1));
    if (reader.u32() !== crc32(body)) throw new RangeError("its checksum does not hold");
    return fromBinary(schema, body);
  } catch (cause) {
    const message = "The ticket is damaged or cut short. Copy all of it again.";
    throw new TickwardenError("ticket", message, { cause });
  }
}

function whyNot(text: string, wanted: TicketKind): string {
  const kind = ticketKind(text);
  if (kind) return `This is a ${kind}'s ticket, and a ${wanted}'s is needed.`;
  if (/^tws?\d+\./.test(text)) return "This ticket is from a later release. Update the client.";
  return `This is not a ticket: a ${wanted}'s begins with "${PREFIXES[wanted]}".`;
}
