// What a studio's rules can ask of the lobby's pages.

import { once } from "node:events";
import { type AddressInfo, type Socket, connect, createServer } from "node:net";
import { join } from "node:path";

import type { FleetStatus, Me, Regions } from "../src/api/types.ts";
import { expect, test } from "./fixtures.ts";
import {
  button,
  link,
  meet,
  region,
  sessionOf,
  signIn,
  surrender,
  surrenderButton,
  withRules,
} from "./players.ts";
import { freePort } from "./server.ts";
import { photographSizes } from "./sizes.ts";

const TAKES_ANY_TEAMS = join(import.meta.dirname, "../../tests/bench/src/game/checksum.wasm");

const RULES = `
[match]
game = "skirmish"
spectator_delay_s = 0

[modes.duel]
title = "Duel"
teams = [1, 1]

[modes.raid]
title = "Raid"
teams = [2]
bot_teams = [2]
backfill = true
start_after_s = 1

[modes.brawl]
title = "Brawl"
teams = [1, 1, 1]
match = { game = "draughts" }

[progression]
levels = [50]
unlocks = { mage = 2 }
experience = { win = 120, min_played_s = 0 }
`;

test.use({ settings: withRules(RULES, "--region=near") });

test("a verified win gives experience, a level and a loadout", async ({ visit }) => {
  const [ada, bob] = [await signIn(await visit(), "Ada"), await signIn(await visit(), "Bob")];
  await expect(ada.getByRole("radio", { name: "Mage Unlocks at level 2" })).toBeDisabled();
  await expect(ada.getByRole("group", { name: "Level" })).toHaveText(/Level 1.*0 XP, 50 more/);
  await photographSizes(ada, "modes");
  await meet("Duel", ada, bob);
  await surrender(bob);
  await expect(region(ada, "Result")).toContainText("+120 XP");
  await photographSizes(ada, "victory");
  await button(ada, "Back to the lobby").click();
  await expect(ada.getByRole("group", { name: "Level" })).toHaveText(/Level 2.*120 XP/);
  await ada.getByRole("radio", { name: "Mage" }).check();
  await link(ada, "Leaderboard").click();
  await expect(region(ada, "Duel").locator("tbody tr")).toHaveText([/Ada.*1–0–0/, /Bob.*0–1–0/]);
  await expect(region(ada, "Raid")).toHaveCount(0);
  await photographSizes(ada, "leaderboard");
});

test("co-op starts short-handed, is watched, and a later player takes the open seat", async ({
  visit,
}) => {
  const [ada, bob] = [await signIn(await visit(), "Ada"), await signIn(await visit(), "Bob")];
  await meet("Raid", ada);
  await link(bob, "Live").click();
  await expect(link(bob, "Watch")).toBeVisible();
  await photographSizes(bob, "live");
  await link(bob, "Tickwarden").click();
  await button(bob, "Queue for Raid").click();
  await expect(surrenderButton(bob)).toBeVisible();
  for (const page of [ada, bob]) {
    await expect(page.getByRole("list", { name: "Players" })).toContainText(/Ada.*Bob.*Bot.*Bot/);
  }
});

test("a free-for-all of another game gives each player a ticket for that game's client", async ({
  server,
  visit,
}) => {
  await server.run("game", "publish", "draughts@1", TAKES_ANY_TEAMS);
  const ada = await signIn(await visit(), "Ada");
  await button(ada, "Invite a friend").click();
  const { hash } = new URL(await ada.getByLabel("Link for your friend").inputValue());
  const [bob, cy] = [
    await signIn(await visit(`/${hash}`), "Bob"),
    await signIn(await visit(`/${hash}`), "Cy"),
  ];
  await expect(ada.getByText("Your party is full")).toBeVisible();
  await expect(button(ada, "Start a private Duel")).toBeDisabled();
  await photographSizes(ada, "full-party");
  const late = await signIn(await visit(`/${hash}`), "Dee");
  await expect(late.getByRole("alert")).toContainText("That party is full. This link works again");

  await button(ada, "Start a private Brawl").click();
  for (const page of [ada, bob, cy])
    await expect(page.getByLabel("Your ticket")).toHaveValue(/^tw1\./);
  await photographSizes(ada, "ticket-of-another-game");
});

test("a page times each region, and its match goes to the nearest", async ({ server, visit }) => {
  const DELAY_MS = 150;
  const port = await freePort();
  const slowly = (from: Socket, to: Socket) => {
    from.on("data", (bytes) => setTimeout(() => to.write(bytes), DELAY_MS));
    from.on("close", () => setTimeout(() => to.end(), DELAY_MS)).on("error", () => to.destroy());
  };
  const distance = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect(port, "127.0.0.1");
    slowly(near, far);
    slowly(far, near);
  }).unref();
  await once(distance.listen(0, "127.0.0.1"), "listening");
  const ports = [
    `--battle-port=${port}`,
    `--public-port=${(distance.address() as AddressInfo).port}`,
  ];
  server.launch("battle-server", "--region=far", "--shards=1", "--data=far", ...ports);
  const regions = async () => (await server.api<Regions>("GET", "/v1/regions")).regions;
  await expect.poll(regions).toHaveLength(2);

  const page = await signIn(await visit(), "Ada");
  await expect(region(page, "Find a match")).toContainText("Your nearest region is near");
  const headers = { authorization: `Bearer ${await sessionOf(page)}` };
  const me = (await (await fetch(`${server.url}/v1/lobby/me`, { headers })).json()) as Me;
  expect(me.round_trips_ms.far).toBeGreaterThanOrEqual(2 * DELAY_MS - 10);
  await button(page, "Play against a bot").click();
  await expect(surrenderButton(page)).toBeVisible();
  // A server counts a new room in its next heartbeat.
  const busyServers = async () => {
    const { battle_servers } = await server.api<FleetStatus>("GET", "/v1/status");
    return battle_servers.filter(({ rooms }) => rooms > 0);
  };
  await expect.poll(busyServers).toMatchObject([{ region: "near" }]);
  distance.close();
});
