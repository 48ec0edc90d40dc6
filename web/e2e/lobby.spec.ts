import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import type { Page } from "@playwright/test";

import type { Match, Matches } from "../src/api/operator-types.ts";
import { expect, photograph, test } from "./fixtures.ts";
import { photographBoth } from "./phone.ts";

const MARKUP = "<img src=x onerror=f()>";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name });
const link = (page: Page, name: string) => page.getByRole("link", { name });
const open = (page: Page, fragment: string) =>
  page.evaluate((to) => (location.hash = to), fragment);

async function signIn(page: Page, name: string): Promise<Page> {
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
  await expect(link(page, "Your profile")).toContainText(name);
  return page;
}

const surrenderButton = (page: Page) => page.getByRole("button", { name: /^Surrender/ });

async function surrender(page: Page): Promise<void> {
  await surrenderButton(page).click();
  await button(page, "Yes, surrender").click();
}

/** The 1v1 rating on a profile. */
async function ratingOn(page: Page): Promise<number> {
  return Number(await region(page, "1v1 rating").locator(".figure").textContent());
}

test("two browsers meet through the queue, one surrenders, and both ratings change once", async ({
  server,
  visit,
}) => {
  const ada = await signIn(await visit(), "Ada");
  const bob = await signIn(await visit(), "Bob");
  await button(ada, "Queue for 1v1").click();
  await expect(region(ada, "Queue")).toContainText(/Waited\d+:\d\dRating window±\d+/);
  await photographBoth(ada, "queue");
  // The match finds her on any page.
  await link(ada, "Leaderboard").click();
  await expect(region(ada, "1v1")).toContainText("Nobody is ranked yet");
  await button(bob, "Queue for 1v1").click();

  await expect(surrenderButton(ada)).toBeVisible();
  await surrender(bob);
  await expect(region(ada, "Result")).toContainText(/Victory.*Verified/);
  await expect(region(bob, "Result")).toContainText(/Defeat.*Verified/);
  await button(ada, "Back to the lobby").click();
  await bob.reload();
  await expect(region(ada, "Your recent matches")).toContainText(/Victory.*Rating \+\d+/);
  await expect(region(bob, "Your recent matches")).toContainText(/Defeat.*Rating −\d+/);
  await photographBoth(ada, "home-after-a-match");

  // A second revision of the result is the likeliest way for it to be counted again.
  const { matches } = await server.api<Matches>("GET", "/v1/matches");
  expect(matches).toHaveLength(1);
  const path = `/v1/matches/${matches[0]?.id ?? ""}`;
  await server.api("POST", `${path}/recheck`);
  await expect.poll(async () => (await server.api<Match>("GET", path)).proof?.revision).toBe(2);

  for (const [page, record, direction] of [
    [ada, "1 won, 0 lost", 1],
    [bob, "0 won, 1 lost", -1],
  ] as const) {
    await link(page, "Your profile").click();
    await page.reload();
    await expect(region(page, "1v1 rating")).toContainText(record);
    const change = await region(page, "History").locator("li strong").textContent();
    const size = Number(change?.replace(/\D/g, ""));
    expect(size).toBeGreaterThan(0);
    expect(await ratingOn(page)).toBe(1500 + direction * size);
  }
  await photographBoth(ada, "profile");
  await link(bob, "Leaderboard").click();
  await expect(region(bob, "1v1").locator("tbody tr")).toHaveText([/Ada.*1–0–0/, /Bob.*0–1–0/]);
  await photographBoth(bob, "leaderboard");

  await region(ada, "History").getByRole("link", { name: "Replay" }).click();
  const download = ada.waitForEvent("download");
  await button(ada, "Download").click();
  expect((await download).suggestedFilename()).toMatch(/^lobby-.*\.twr$/);
  await photograph(ada, "replay-of-a-match");
});

test("a newcomer plays a bot, is watched, and finds the way back in", async ({ visit }) => {
  const page = await visit();
  await expect(page.getByLabel("Your name")).toHaveValue(/\w+ \w+/);
  await photographBoth(page, "welcome");
  await button(page, "Play as guest").click();
  await page.getByRole("radio", { name: "Mage" }).check();
  await expect(region(page, "Your recent matches")).toContainText("None yet");
  await photographBoth(page, "home");
  await button(page, "Play against a bot").click();
  await expect(surrenderButton(page)).toBeVisible();
  await page.reload();
  await expect(surrenderButton(page)).toBeVisible();

  await open(page, "#/");
  await page.reload();
  await expect(region(page, "Your recent matches")).toContainText("Live");
  await expect(button(page, "Play against a bot")).toBeDisabled();
  await photographBoth(page, "way-back");

  const spectator = await signIn(await visit("/#/live"), "Sam");
  await expect(link(spectator, "Watch")).toBeVisible();
  await photographBoth(spectator, "live");
  await link(spectator, "Watch").click();
  await expect(region(spectator, "Playback")).toContainText("behind play");
  await photograph(spectator, "watching");

  await link(page, "Return to your match").click();
  await surrender(page);
  await expect(region(page, "Result")).toContainText(/Defeat.*Verified.*Mage/i);
});

test("a seat can be given up from the lobby, and the bots do not play on", async ({ visit }) => {
  const page = await signIn(await visit(), "Ada");
  await button(page, "Play 2v2 with bots").click();
  await expect(surrenderButton(page)).toBeVisible();
  await open(page, "#/");
  // Until the center has heard of the start, giving up cancels the match.
  await expect(region(page, "Your recent matches")).toContainText("Live");
  await button(page, "Give up").dblclick();
  await page.reload();
  await expect(link(page, "Return to your match"), "a double click is no answer").toBeVisible();
  await button(page, "Give up").click();
  await button(page, "Give up for good").click();
  await expect(button(page, "Play against a bot")).toBeEnabled();
  await expect(region(page, "Your recent matches")).toContainText("Defeat");
});

test("a friend joins by a link into a private match, and markup in a name stays text", async ({
  server,
  visit,
}) => {
  const ada = await signIn(await visit(), "Ada");
  await button(ada, "Invite a friend").click();
  // As on plain HTTP.
  await ada.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await button(ada, "Copy link").click();
  await expect(ada.getByText("Copied.")).toBeVisible();
  const { hash } = new URL(await ada.getByLabel("Link for your friend").inputValue());

  const friend = await visit(`/${hash}`);
  await expect(friend.getByText("A friend has invited you")).toBeVisible();
  await photograph(friend, "invited");
  await signIn(friend, MARKUP);
  await button(ada, `Remove ${MARKUP}`).click();
  const invitation = ada.getByLabel("Link for your friend");
  await expect(invitation, "whoever is removed needs a new code").not.toHaveValue(new RegExp(hash));
  const code = (await invitation.inputValue()).replace(/.*\//, "");
  await friend.getByLabel("Party code").fill(code.toLowerCase());
  await button(friend, "Join").click();

  await expect(region(ada, "Red team")).toContainText(MARKUP);
  await button(friend, "Switch team").click();
  await expect(region(ada, "Blue team")).toContainText(MARKUP);
  await expect(button(ada, "Start a private 1v1")).toBeDisabled();
  await button(friend, "Switch team").click();
  await expect(region(ada, "Red team")).toContainText(MARKUP);
  await expect(ada.locator("img")).toHaveCount(0);
  await photographBoth(ada, "party");
  await photograph(friend, "party-as-a-member");

  await button(ada, "Start a private 1v1").click();
  await expect(surrenderButton(friend)).toBeVisible();
  await surrender(ada);
  await button(friend, "Back to the lobby").click();
  await expect(region(friend, "Your recent matches")).toContainText(/Victory.*Unrated 1v1/);
  await expect(region(friend, "Your recent matches")).toContainText(MARKUP);
  await link(friend, "Your profile").click();
  await expect(friend.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await expect(friend.locator("img")).toHaveCount(0);
  const { matches } = await server.api<Matches>("GET", "/v1/matches");
  expect(matches.map((match) => match.metadata)).toMatchObject([
    { lobby: { names: ["Ada", MARKUP] } },
  ]);
});

test("a session opens no console, and ends by choice or with a word why", async ({ visit }) => {
  const page = await signIn(await visit(), "Ada");
  const session = await page.evaluate(() => localStorage.getItem("tickwarden.session") ?? "");
  expect(session).not.toBe("");
  await link(page, "Console").click();
  await page.getByLabel("API key or read-only key").fill(session);
  await button(page, "Open the console").click();
  await expect(page.getByRole("alert")).toContainText("neither the API key nor");

  await open(page, "#/join/NOSUCH22");
  await expect(page.getByRole("alert")).toContainText("Ask your friend for a new link");
  await photograph(page, "join-refused");
  await open(page, "#/players/nobody");
  await expect(page.getByText("There is no such player")).toBeVisible();
  await open(page, "#/nowhere");
  await expect(page.getByRole("heading", { name: "There is no such page" })).toBeVisible();
  await photograph(page, "unknown");

  await link(page, "Your profile").click();
  await page.getByLabel("Your name").fill("Augusta");
  await button(page, "Rename").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Augusta");
  await button(page, "Sign out").click();
  await expect(page.getByRole("alert")).toContainText("A guest cannot come back");
  await photograph(page, "sign-out");
  await button(page, "Sign out for good").click();
  await expect(button(page, "Play as guest")).toBeVisible();

  await page.evaluate(() => localStorage.setItem("tickwarden.session", "forged"));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("You were signed out");
});

test("the lobby works without storage, and comes back after an outage", async ({ visit }) => {
  const page = await visit();
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Storage is off.", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  await page.reload();
  await signIn(page, "Ada");

  await page.route("**/v1/lobby/me*", (route) => route.abort());
  await expect(page.getByRole("alert")).toContainText("The lobby is not answering");
  await page.unrouteAll();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

const ISSUER = "https://accounts.example.com";
const AUDIENCE = "tickwarden";
const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });

function tokenFor(name: string, expiresInS: number): string {
  const exp = Math.floor(Date.now() / 1000) + expiresInS;
  const header = { alg: "ES256", typ: "JWT", kid: "first" };
  const signed = [header, { iss: ISSUER, aud: AUDIENCE, sub: `id-of-${name}`, name, exp }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const key = { key: privateKey, dsaEncoding: "ieee-p1363" } as const;
  return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
}

const testWithIssuer = test.extend({
  settings: async ({ settings }, use) => {
    const keys = [{ ...publicKey.export({ format: "jwk" }), kid: "first", alg: "ES256" }];
    const issuer = createServer((_, response) => response.end(JSON.stringify({ keys })));
    await once(issuer.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${(issuer.address() as AddressInfo).port}/jwks.json`;
    const flags = [`--jwks-url=${url}`, `--jwt-issuer=${ISSUER}`, `--jwt-audience=${AUDIENCE}`];
    await use({ ...settings, flags });
    issuer.close().closeAllConnections();
  },
});

testWithIssuer(
  "a third party's token signs in after a click, unless expired",
  async ({ visit }) => {
    const page = await visit(`/#/sign-in?token=${tokenFor("Grace", -3600)}`);
    await expect(page).toHaveURL(/#\/sign-in$/);
    await button(page, "Sign in").click();
    await expect(page.getByRole("alert")).toContainText(/expired/);
    await photograph(page, "sign-in-refused");
    await link(page, "Cancel").click();
    await signIn(page, "Ada");

    await open(page, `#/sign-in?token=${tokenFor("Grace", 3600)}`);
    await expect(page.getByText("This signs out Ada")).toBeVisible();
    await expect(page).toHaveURL(/#\/sign-in$/);
    await expect(link(page, "Your profile")).toContainText("Ada");
    await photographBoth(page, "sign-in");
    await button(page, "Sign in").click();
    await expect(link(page, "Your profile")).toContainText("Grace");
    await expect(button(page, "Play against a bot")).toBeVisible();
  },
);

test.describe("with the lobby off", () => {
  test.use({ settings: { flags: ["--lobby=off"] } });

  test("the home page says so, and a ticket still opens a match", async ({ server, visit }) => {
    const page = await visit();
    await expect(page.getByRole("heading", { name: "The lobby is off" })).toBeVisible();
    await expect(link(page, "Open the console")).toHaveAttribute("href", "#/console");
    await photographBoth(page, "lobby-off");
    await link(page, "Open a replay").click();
    await expect(page.getByRole("heading", { name: "Replay viewer" })).toBeVisible();
    await photographBoth(page, "open-replay");

    const seats = [
      { player: "ada", team: 0 },
      { bot: true, team: 1 },
    ];
    const body = { game: "skirmish", seats };
    const match = await server.api<{ seats: { ticket: string }[] }>("PUT", "/v1/matches/m1", body);
    const ticket = match.seats[0]?.ticket ?? "";
    await page.goBack();
    await link(page, "Enter a ticket").click();
    await page.getByLabel("Ticket").fill(ticket.slice(0, -8));
    await button(page, "Open").click();
    await expect(page.getByRole("alert")).toContainText("damaged");
    await photographBoth(page, "ticket");
    await page.getByLabel("Ticket").fill(ticket);
    await button(page, "Open").click();
    await expect(surrenderButton(page)).toBeVisible();
    await page.reload();
    await expect(surrenderButton(page)).toBeVisible();
  });
});
