/**
 * A game in TypeScript must get from a client exactly what it gets from the referee. So its setup
 * and its frames go through the ABI's encoding here too, and nothing else can reach it.
 */

import { TickwardenError } from "../error.ts";
import { decodeFrame, decodeSetup, encodeFrame, encodeSetup } from "./abi.ts";
import type { Frame } from "./frame.ts";
import type { MatchSetup, Outcome, Setup, Simulation } from "./simulation.ts";
import { WasmSimulation } from "./wasm.ts";

export function start(game: Simulation, setup: Setup | MatchSetup): void {
  if ("assetSha256s" in setup && setup.assetSha256s.length !== (setup.assets?.length ?? 0)) {
    throw new TickwardenError("usage", "The setup lacks its assets; get them with fetchAssets.");
  }
  game.start(game instanceof WasmSimulation ? setup : decodeSetup(encodeSetup(setup)));
}

export function step(game: Simulation, frame: Frame): Outcome | undefined {
  return game.step(game instanceof WasmSimulation ? frame : decodeFrame(encodeFrame(frame)));
}
