/** What the notices that end a seat's play mean for the player. */

import { TickwardenError } from "../error.ts";
import { Closing_Cause } from "../generated/match_pb.ts";
import { Dismissed_Reason, type Closed, type Dismissed } from "../generated/play_pb.ts";

/** Undefined if the player asked for it. */
export function dismissalError({ reason, detail }: Dismissed): TickwardenError | undefined {
  const because = detail ? `: ${detail}` : ".";
  switch (reason) {
    case Dismissed_Reason.SURRENDERED:
      return undefined;
    case Dismissed_Reason.REPLACED:
      return new TickwardenError("replaced", "Another connection has taken this seat.");
    case Dismissed_Reason.OUTDATED:
      return new TickwardenError("outdated", `This client's game is not the match's${because}`);
    case Dismissed_Reason.FORFEITED:
      return new TickwardenError("forfeited", `This seat has forfeited${because}`);
    default:
      return new TickwardenError("protocol", `The server turned this client away${because}`);
  }
}

/** Undefined if the match was played out. */
export function closingError({ closing }: Closed): TickwardenError | undefined {
  switch (closing?.cause) {
    case Closing_Cause.NOT_LOADED: {
      const seats = [...Array(32).keys()].filter((seat) => (closing.missingSeats >>> seat) & 1);
      const missing = `${seats.length === 1 ? "seat" : "seats"} ${seats.join(", ")}`;
      const message = `The match never started: ${missing} did not load in time.`;
      return new TickwardenError("notLoaded", message);
    }
    case Closing_Cause.CANCELLED:
      return new TickwardenError("cancelled", "The match was cancelled.");
    case Closing_Cause.INTERRUPTED:
      return new TickwardenError("over", "The server could not go on with the match.");
    case Closing_Cause.GAME_FAILED:
      return new TickwardenError("over", "The match's game failed on the server.");
    default:
      return undefined;
  }
}
