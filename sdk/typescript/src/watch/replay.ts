import { fromBinary } from "@bufbuild/protobuf";
import { fromUtf8, Reader, toHex, toUtf8 } from "../bytes.ts";
import { crc32 } from "../crc32.ts";
import { messageOf, TickwardenError } from "../error.ts";
import type { Frame, LogEvent } from "../game/frame.ts";
import { Log } from "../game/log.ts";
import { setupFrom } from "../game/setup.ts";
import type { MatchSetup } from "../game/simulation.ts";
import { ChunkSchema, HeaderSchema, type Repair } from "../generated/match_pb.ts";
import { parseResult, type MatchResult } from "./result.ts";
import { SIGNATURE_RECORD_BYTES, type Seal } from "./signature.ts";

/** What a `.twr` file holds. */
export interface Replay {
  readonly header: ReplayHeader;
  /** From frame 1. They may run on a little past the game's ending. */
  readonly frames: readonly Frame[];
  /** The log's events, in order. */
  readonly events: readonly LogEvent[];
  /** Those that were found while play went on, in order of their frames. */
  readonly divergences: readonly Divergence[];
  /** As it was recorded. Anybody can write one, so call `checkSignature` before you rely on it. */
  readonly result: MatchResult | undefined;
  /** What `checkSignature` checks. Undefined unless the file has both a signature and a result. */
  readonly seal?: Seal;
  /** False if the file is cut short, or the match had no result. */
  readonly isComplete: boolean;
}

export interface ReplayHeader {
  readonly matchId: string;
  /** `name@version` */
  readonly game: string;
  /** In hex. Undefined for a game with no build. */
  readonly buildSha256: string | undefined;
  readonly setup: MatchSetup;
  /** A player's id for each seat. A bot's may be empty. */
  readonly players: readonly string[];
  /** The matchmaker's own JSON, or empty. */
  readonly metadata: string;
  readonly createdUnixMs: number;
}

/** A seat's game was found to be wrong. */
export interface Divergence {
  readonly seat: number;
  /** The first frame at which the evidence shows it. */
  readonly frame: number;
  /** The frame in which the seat was told. */
  readonly namedAt: number;
  /** The frame in which it had repaired itself, if it did. */
  readonly repairedAt: number | undefined;
}

const MAGIC = toUtf8("TWRPL\n");
const VERSION = 1;
const PREAMBLE_BYTES = MAGIC.length + 2;
const RECORDS = { header: 1, chunk: 2, result: 3, signature: 4 } as const;
const RECORD_HEAD_BYTES = 6;
const CHECKSUM_BYTES = 4;
const MAX_RECORD_BYTES = 512 * 1024;
/** A seat is named a handful of times at most, so a real match has far fewer. */
const MAX_DIVERGENCES = 4096;

/**
 * Reads a replay. A file that is cut short is read to its last whole chunk. One that is no replay,
 * is damaged or is from a later release throws an error whose message can be shown.
 */
export function readReplay(bytes: Uint8Array): Replay {
  checkPreamble(bytes);
  const reader = new Reader(bytes);
  reader.take(PREAMBLE_BYTES);
  const contents = new Contents();
  while (reader.remaining > 0) {
    const start = reader.offset;
    try {
      if (contents.result) throw new RangeError("something follows the result");
      const record = readRecord(reader);
      if (!record) break;
      contents.add(record.kind, record.body, bytes.subarray(0, start));
    } catch (cause) {
      const message = `The replay is damaged at byte ${start}: ${messageOf(cause)}.`;
      throw new TickwardenError("replay", message, { cause });
    }
  }
  const { header, log, divergences, result, seal } = contents;
  if (!header) throw cutBeforeHeader();
  return {
    header,
    frames: log.frames,
    events: log.events,
    divergences: [...divergences.values()].sort((a, b) => a.frame - b.frame),
    result,
    seal,
    isComplete: result !== undefined,
  };
}

function checkPreamble(bytes: Uint8Array): void {
  if (bytes.length === 0) throw new TickwardenError("replay", "The file is empty.");
  if (!bytes.subarray(0, MAGIC.length).every((byte, index) => byte === MAGIC[index])) {
    throw new TickwardenError("replay", "This is not a Tickwarden replay (a .twr file).");
  }
  if (bytes.length < PREAMBLE_BYTES) throw cutBeforeHeader();
  const version = new Reader(bytes.subarray(MAGIC.length)).u16();
  if (version === VERSION) return;
  const cause = version > VERSION ? "is from a later release" : "is damaged";
  const message = `The replay ${cause}: its version is ${version}, and only ${VERSION} is known.`;
  throw new TickwardenError("replay", message);
}

function cutBeforeHeader(): TickwardenError {
  return new TickwardenError("replay", "The replay is cut short before the end of its header.");
}

/** Undefined if the file ends within the record. */
function readRecord(reader: Reader): { kind: number; body: Uint8Array } | undefined {
  if (reader.remaining < RECORD_HEAD_BYTES) return undefined;
  const head = reader.take(4);
  if (reader.u16() !== (crc32(head) & 0xffff)) {
    throw new RangeError("a record's length fails its checksum");
  }
  const word = new Reader(head).u32();
  const length = word >>> 8;
  if (length > MAX_RECORD_BYTES) throw new RangeError(`a record claims ${length} bytes`);
  if (reader.remaining < length + CHECKSUM_BYTES) return undefined;
  const body = reader.take(length);
  if (reader.u32() !== crc32(body)) throw new RangeError("a record fails its checksum");
  return { kind: word & 0xff, body };
}

/** What the records have said so far. It throws for one that is out of place. */
class Contents {
  readonly log = new Log();
  readonly divergences = new Map<string, Divergence>();
  header: ReplayHeader | undefined;
  result: MatchResult | undefined;
  seal: Seal | undefined;
  #chunks = 0;
  #signed: Omit<Seal, "result"> | undefined;

  /** `before` is the file up to this record. */
  add(kind: number, body: Uint8Array, before: Uint8Array): void {
    if ((kind === RECORDS.header) === (this.header !== undefined)) {
      throw new RangeError("the header must come first, and once");
    }
    if (this.#signed && kind !== RECORDS.result) {
      throw new RangeError("only the result may follow the signature");
    }
    if (kind === RECORDS.header) this.header = readHeader(body);
    else if (kind === RECORDS.chunk) this.#addChunk(body);
    else if (kind === RECORDS.signature) this.#addSignature(body, before);
    else if (kind === RECORDS.result) this.#addResult(body);
  }

  #addSignature(record: Uint8Array, log: Uint8Array): void {
    if (record.length !== SIGNATURE_RECORD_BYTES) {
      throw new RangeError("the signature has the wrong length");
    }
    this.#signed = { log, record };
  }

  #addResult(result: Uint8Array): void {
    this.result = parseResult(fromUtf8(result));
    this.seal = this.#signed && { ...this.#signed, result };
  }

  #addChunk(body: Uint8Array): void {
    const chunk = fromBinary(ChunkSchema, body);
    if (chunk.index !== this.#chunks) throw new RangeError(`chunk ${this.#chunks} is missing`);
    this.#chunks += 1;
    this.log.extend(chunk.frames);
    if (this.log.length !== chunk.lastFrame) {
      throw new RangeError(`a chunk ends with frame ${this.log.length}, not ${chunk.lastFrame}`);
    }
    for (const repair of chunk.repairs) this.#addRepair(repair);
  }

  /** A repair is recorded again when it is done, and that record replaces the first. */
  #addRepair({ seat, number, divergedAt, namedAt, repairedAt }: Repair): void {
    if (this.divergences.size >= MAX_DIVERGENCES) throw new RangeError("it has too many repairs");
    const divergence = { seat, frame: divergedAt, namedAt, repairedAt: repairedAt || undefined };
    this.divergences.set(`${seat}/${number}`, divergence);
  }
}

function readHeader(body: Uint8Array): ReplayHeader {
  const header = fromBinary(HeaderSchema, body);
  return {
    matchId: header.matchId,
    game: header.game,
    buildSha256: toHex(header.buildSha256) || undefined,
    setup: setupFrom(header.setup),
    players: header.players,
    metadata: header.metadata,
    createdUnixMs: Number(header.createdUnixMs),
  };
}
