// Tells the lobby how far each region is, so that matches go to a near one.

import type { Account } from "./account.ts";

/** The least of these counts, as a busy page or a lost packet only ever adds time. */
const TRIES = 3;
const GIVE_UP_MS = 4000;

export async function reportRoundTrips(account: Account, stop: AbortSignal): Promise<void> {
  const { regions } = await account.api.regions(stop);
  if (regions.length < 2) return;
  const measured = await Promise.all(
    regions.map(async ({ region, address }) => {
      let least = Infinity;
      for (let tries = 0; address && tries < TRIES && !stop.aborted; tries++) {
        least = Math.min(least, await timeRoundTrip(address));
      }
      return [region, Math.max(1, Math.round(least))] as const;
    }),
  );
  const round_trips_ms = Object.fromEntries(measured.filter(([, ms]) => ms < GIVE_UP_MS));
  if (!stop.aborted) await account.act((api) => api.change({ round_trips_ms }));
}

/** A page cannot ping. Opening a WebSocket takes several round trips, but closing one takes one. */
function timeRoundTrip(address: string): Promise<number> {
  return new Promise((resolve) => {
    const socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${address}/`);
    const timer = setTimeout(() => socket.close(), GIVE_UP_MS);
    let closingAt = -Infinity;
    socket.onopen = () => {
      closingAt = performance.now();
      socket.close();
    };
    socket.onclose = () => {
      clearTimeout(timer);
      resolve(performance.now() - closingAt);
    };
  });
}
