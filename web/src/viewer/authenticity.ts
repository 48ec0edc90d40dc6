import { type Replay, type SignatureStatus, checkSignature } from "@tickwarden/client";

import { fetchJson } from "../api/http.ts";

/** What is known of who wrote a recording. It is `unchecked` while the center's keys cannot be had. */
export type Authenticity = SignatureStatus | "checking" | "unchecked";

const RETRY_MS = 3000;

/** Checks a replay against this center's keys, and asks for those until it has them. */
export async function authenticate(
  replay: Replay,
  signal: AbortSignal,
  report: (found: Authenticity) => void,
): Promise<void> {
  while (!signal.aborted) {
    const keys = replay.seal ? await fetchKeys(signal).catch(() => undefined) : [];
    report(keys ? checkSignature(replay, keys) : "unchecked");
    if (keys) return;
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

async function fetchKeys(signal: AbortSignal): Promise<string[]> {
  const { keys } = await fetchJson<{ keys: { public_key: string }[] }>("/v1/keys", { signal });
  return keys.map((key) => key.public_key);
}
