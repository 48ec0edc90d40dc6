// What a player is told while there is no server to play on.

import type { WaitCause, Waiting } from "@tickwarden/client";

import { duration } from "../ui/wording.ts";

/** A center takes about 3 s to miss a server. Until then a crash looks like a bad connection. */
const BLAME_CONNECTION_AFTER_MS = 4000;

const REASONS: Record<WaitCause, string> = {
  connection: "The server cannot be reached from here. Check your connection.",
  center: "Neither the match's server nor the service that runs it answers.",
  newServer: "The server was lost. Moving the match to another one…",
  freeServer: "The server was lost. Waiting for another one to have room…",
  otherPlayers: "The match is changing servers. Waiting for the other players…",
};

export function waitReason({ cause, elapsedMs }: Waiting): string {
  const isTooEarlyToTell = cause === "connection" && elapsedMs < BLAME_CONNECTION_AFTER_MS;
  return isTooEarlyToTell ? "The server is not answering." : REASONS[cause];
}

export function waitTimes({ elapsedMs, givesUpInMs }: Waiting): string {
  const waited = duration(Math.floor(elapsedMs / 1000) * 1000);
  const left = duration(Math.ceil(givesUpInMs / 1000) * 1000);
  return `Waited ${waited}. Will keep trying for ${left}.`;
}
