import { fromUtf8, toHex } from "../bytes.ts";
import type { Setup as SetupMessage } from "../generated/match_pb.ts";
import type { MatchSetup } from "./simulation.ts";

const MAX_FRAME_RATE = 120;
/** The log has six bits for a seat. */
const MAX_SEATS = 64;
const MAX_ASSETS = 64;

/** Throws a `RangeError` for a setup that no match has. */
export function setupFrom(message: SetupMessage | undefined): MatchSetup {
  if (!message) throw new RangeError("the setup is missing");
  const { seed, frameRate, config, seats, assets } = message;
  if (frameRate < 1 || frameRate > MAX_FRAME_RATE || seats.length > MAX_SEATS) {
    throw new RangeError(`the setup has ${seats.length} seats at ${frameRate} frames a second`);
  }
  if (assets.length > MAX_ASSETS) throw new RangeError(`the setup has ${assets.length} assets`);
  return {
    seed,
    frameRate,
    config: fromUtf8(config),
    seats: seats.map(({ team, bot, open, data }) => ({
      team,
      isBot: bot,
      isOpen: open,
      data: fromUtf8(data),
    })),
    assetSha256s: assets.map((id) => toHex(id)),
  };
}
