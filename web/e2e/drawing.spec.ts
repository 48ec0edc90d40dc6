import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import { expect, photograph, test } from "./fixtures.ts";
import { drop, forged, goTo, WASM } from "./replays.ts";
import { API_KEY, type Server } from "./server.ts";

/** Publishes Skirmish under another name with this script, and gives a replay of that game. */
async function publish(server: Server, script: string): Promise<Buffer> {
  const skirmish = await readFile(WASM);
  const build = Buffer.concat([skirmish, Buffer.of(0, 2, 1, 120)]);
  await writeFile(join(server.folder, "game.wasm"), build);
  await writeFile(join(server.folder, "draw.js"), script);
  await server.run("game", "publish", "draughts@1", "game.wasm", "--draw", "draw.js");
  const digest = (bytes: Buffer) => createHash("sha256").update(bytes).digest();
  return forged(
    [Buffer.from("skirmish@2"), Buffer.from("draughts@1")],
    [digest(skirmish), digest(build)],
  );
}

function cornerOfPicture(page: Page): Promise<number[]> {
  return page
    .frameLocator("iframe")
    .locator("canvas")
    .evaluate((canvas: HTMLCanvasElement) => {
      return [...(canvas.getContext("2d")?.getImageData(0, 0, 1, 1).data ?? [])];
    });
}

test("a game's own script draws each state, and one that fails gives way to text", async ({
  visit,
  server,
}) => {
  const script = `function draw(context, state, { width, height, frame }) {
    if (frame === 1000) throw new Error("<b>no brush</b>");
    const now = JSON.stringify(state).match(/"now":([0-9]+)/)[1];
    context.fillStyle = "rgb(" + [now / 100, frame, 200] + ")";
    context.fillRect(0, 0, width, height);
  }`;
  const replay = await publish(server, script);
  const page = await visit("/#/replay");
  await drop(page, "draughts.twr", replay);
  for (const frame of [200, 100]) {
    await goTo(page, frame);
    await expect.poll(() => cornerOfPicture(page)).toEqual([frame, frame, 200, 255]);
  }
  await photograph(page, "drawing");
  await goTo(page, 1000);
  await expect(page.getByLabel("State")).toContainText(/<b>no brush<\/b>.*"now": ?100000\b/s);
});

test("a script reaches neither the console's key nor the network", async ({
  browser,
  site,
  server,
}) => {
  let visits = 0;
  const bait = createServer((socket) => ((visits += 1), socket.destroy())).listen(0, "127.0.0.1");
  await once(bait, "listening");
  const host = `127.0.0.1:${(bait.address() as AddressInfo).port}`;
  const script = `
    const settled = (target) => new Promise((onopen, onerror) => Object.assign(target, { onopen, onerror }));
    const ways = {
      fetch: () => fetch("http://${host}/", { mode: "no-cors" }),
      center: () => fetch("${site}/v1/keys", { mode: "no-cors" }),
      socket: () => settled(new WebSocket("ws://${host}/")),
      events: () => settled(new EventSource("http://${host}/")),
      script: () => importScripts("http://${host}/"),
      module: () => import("http://${host}/"),
      font: () => new FontFace("a", "url(http://${host}/)").load(),
      database: () => indexedDB.open("a"),
      cache: () => caches.keys(),
      storage: () => sessionStorage.length + localStorage.length,
      page: () => parent.document,
    };
    let report;
    Promise.allSettled(Object.entries(ways).map(async ([name, way]) => (await way(), name))).then((all) => {
      report = "origin " + origin + ", open: [" + all.flatMap(({ value }) => value ?? []) + "]";
    });
    function draw() { if (report) throw report; }`;
  const replay = await publish(server, script);
  // The usual visitor takes every refusal by the security policy for a fault.
  const page = await browser.newPage();
  await page.goto(`${site}/#/console`);
  await page.getByLabel("API key").fill(API_KEY);
  await page.keyboard.press("Enter");
  await page.goto(`${site}/#/replay`);
  await drop(page, "draughts.twr", replay);
  await expect(page.getByLabel("State")).toContainText("origin null, open: []");
  await page.close();
  bait.close();
  expect(visits).toBe(0);
});
