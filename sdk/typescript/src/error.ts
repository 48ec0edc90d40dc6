/** What went wrong, for a program to branch on. The error's message is for a person. */
export type ErrorCode =
  /** The ticket is not one, is damaged, or opens nothing any more. */
  | "ticket"
  /** The build cannot be had, is not the one that was named, or does not follow the ABI. */
  | "build"
  /** One of the match's assets cannot be had, or is not the one that was named. */
  | "asset"
  /** The game refused a setup or a snapshot, or failed. */
  | "game"
  /** The file is not a replay, is damaged, or is from a later release. */
  | "replay"
  /** No server answered in time. */
  | "unreachable"
  /** One side said something that the protocol does not allow. */
  | "protocol"
  /** The client's game or protocol version is not the match's. */
  | "outdated"
  /** A newer connection took the seat. */
  | "replaced"
  /** The seat has forfeited, by staying away or by an operator's word. */
  | "forfeited"
  /** The match never started, because seats were missing at the loading deadline. */
  | "notLoaded"
  /** The match was cancelled through the center, as by an operator. */
  | "cancelled"
  /** The match has no room for now. Once it is resumed, a new client can take the same ticket. */
  | "suspended"
  /** An offline run cannot be kept in its store. */
  | "runStore"
  /** An offline run is over, and no center has answered. A new client with the ticket tries again. */
  | "notUploaded"
  /** The center will not take an offline run: it is late, or its match is cancelled or has another log. */
  | "uploadRefused"
  /** The match is over, or its room could not go on. */
  | "over"
  /** The application made a call that cannot be obeyed. */
  | "usage";

/** Every error that this package throws or reports. */
export class TickwardenError extends Error {
  override readonly name = "TickwardenError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function suspension(): TickwardenError {
  return new TickwardenError("suspended", "The match is suspended.");
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Passes one of our errors through, and puts any other behind `context`. */
export function asError(thrown: unknown, code: ErrorCode, context: string): TickwardenError {
  if (thrown instanceof TickwardenError) return thrown;
  return new TickwardenError(code, `${context}: ${messageOf(thrown)}`, { cause: thrown });
}
