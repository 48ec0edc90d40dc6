// The places that a page finds itself in: HTTPS, plain HTTP on a LAN, and a hidden tab.

import { execFileSync } from "node:child_process";

import type { Page } from "@playwright/test";

import { expect, test } from "./fixtures.ts";
import type { Server } from "./server.ts";
import { AGAINST_A_BOT, createMatch, openTicket } from "./tickets.ts";

const SHORT_MATCHES = "[match]\ngame = 'skirmish'\nmax_frames = 45";

/** Plays a lobby match to its end, and gives the address that its WebSocket had. */
async function playThrough(page: Page): Promise<string> {
  const socket = page.waitForEvent("websocket");
  await page.getByRole("button", { name: "Play as guest" }).click();
  await page.getByRole("button", { name: "Play against a bot" }).click();
  await expect(page.getByRole("region", { name: "Result" })).toContainText(
    /Verified.*hash is the same/,
  );
  return (await socket).url();
}

test.describe("on HTTPS", () => {
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /";
  const pem = execFileSync("openssl", request.split(" "), { encoding: "utf8", stdio: "pipe" });
  test.use({
    settings: {
      files: { "both.pem": pem, "rules.toml": SHORT_MATCHES },
      flags: ["--tls-cert=both.pem", "--tls-key=both.pem", "--lobby-rules=rules.toml"],
    },
    site: ({ server }, use) => use(server.url),
  });

  test("a match is played over wss", async ({ visit }) => {
    expect(await playThrough(await visit())).toMatch(/^wss:/);
  });
});

test.describe("on plain HTTP at a name that is not localhost", () => {
  test.use({
    settings: { files: { "rules.toml": SHORT_MATCHES }, flags: ["--lobby-rules=rules.toml"] },
    site: ({ server }, use) => use(server.url.replace("127.0.0.1", "lan.test")),
  });

  test("a match is played without WebCrypto", async ({ visit }) => {
    const page = await visit();
    expect(await page.evaluate(() => [isSecureContext, "subtle" in crypto])).toEqual([
      false,
      false,
    ]);
    expect(await playThrough(page)).toMatch(/^ws:/);
  });
});

async function loggedFrames(server: Server): Promise<number> {
  return (await server.api<{ logged_frames: number }>("GET", "/v1/matches/m/report")).logged_frames;
}

// Playwright keeps every tab visible, so this takes away what a hidden one loses.
test("a tab with no display frames and no timers stays in its match", async ({ visit, server }) => {
  const [ticket] = await createMatch(server, "m", { seats: AGAINST_A_BOT });
  const page = await openTicket(visit, ticket);
  await expect(page.getByRole("timer")).toBeVisible();
  await page.evaluate(() => {
    const newest = window.setTimeout(() => undefined);
    for (let timer = 0; timer <= newest; timer++) clearTimeout(timer);
    Object.assign(window, { requestAnimationFrame: () => 0, setTimeout: () => 0 });
  });
  // Twice as long as the server waits for a silent client.
  const until = (await loggedFrames(server)) + 6 * 15;
  await expect.poll(() => loggedFrames(server)).toBeGreaterThan(until);
  await server.api("POST", "/v1/matches/m/end");
  await server.run("match", "result", "m");
  expect(await server.api("GET", "/v1/matches/m/report")).toMatchObject({
    seats: [{ disconnects: [], claims: [{}] }, {}],
    result: { seats: [{ sync: "ok" }, {}] },
  });
});
