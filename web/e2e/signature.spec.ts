// The viewer checks who signed a replay.

import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";

import type { Page } from "@playwright/test";

import { expect, photograph, test } from "./fixtures.ts";
import type { Server } from "./server.ts";
import { createMatch } from "./tickets.ts";

const PREAMBLE_BYTES = 8;
const [HEADER, RESULT, SIGNATURE] = [1, 3, 4];
type Records = [kind: number, body: Buffer][];

function split(file: Buffer): Records {
  const records: Records = [];
  for (let at = PREAMBLE_BYTES; at < file.length;) {
    const end = at + 6 + file.readUIntLE(at + 1, 3);
    records.push([file.readUInt8(at), file.subarray(at + 6, end)]);
    at = end + 4;
  }
  return records;
}

/** The file, with every checksum right. */
function assemble(records: Records): Buffer {
  const parts = records.map(([kind, body]) => {
    const record = Buffer.concat([Buffer.alloc(6), body, Buffer.alloc(4)]);
    record.writeUInt32LE(kind + 256 * body.length);
    record.writeUInt16LE(crc32(record.subarray(0, 4)) & 0xffff, 4);
    record.writeUInt32LE(crc32(body), 6 + body.length);
    return record;
  });
  return Buffer.concat([Buffer.from("TWRPL\n\x01\0"), ...parts]);
}

function rename(records: Records, kinds: number[]): Records {
  const swap = (body: Buffer) => body.toString("latin1").replace("alice", "mabel");
  return records.map(([kind, body]) => [
    kind,
    kinds.includes(kind) ? Buffer.from(swap(body), "latin1") : body,
  ]);
}

/** With a signature that holds, by a key that no center has. */
function signAgain(records: Records, buildSha256: string): Records {
  const [log, result] = [records.slice(0, -2), records.slice(-1)];
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const revision = Buffer.of(1, 0, 0, 0);
  const message = Buffer.concat([
    Buffer.from("tickwarden result 1\n"),
    createHash("sha256").update(assemble(log)).digest(),
    Buffer.from(buildSha256, "hex"),
    revision,
    ...result.map(([, body]) => body),
  ]);
  const key = Buffer.from(publicKey.export({ format: "jwk" }).x ?? "", "base64url");
  const record = Buffer.concat([revision, key, sign(null, message, privateKey)]);
  return [...log, [SIGNATURE, record], ...result];
}

async function playMatch(server: Server): Promise<{ genuine: Records; buildSha256: string }> {
  const seats = [
    { player: "alice", team: 0 },
    { bot: true, team: 1 },
  ];
  const [ticket = ""] = await createMatch(server, "m", { seats, max_frames: 15 });
  await server.run("bot", "--ticket", ticket);
  await server.run("match", "result", "m");
  await server.run("match", "replay", "m", "--out", "m.twr");
  const info = await server.run<{ build_sha256: string }>("replay", "info", "m.twr");
  const genuine = split(await readFile(join(server.folder, "m.twr")));
  return { genuine, buildSha256: info.build_sha256 };
}

/** Opens the file, and lets it play to its result. */
async function open(page: Page, records: Records) {
  const file = { name: "m.twr", mimeType: "application/octet-stream", buffer: assemble(records) };
  await page.getByLabel("Replay file").setInputFiles(file);
  const result = page.getByLabel("Recorded result");
  await expect(result).toContainText("The frames end on that hash");
  return result;
}

const banner = (page: Page) => page.getByRole("alert", { name: "Signature" });
const leave = (page: Page) => page.getByRole("button", { name: "Leave" }).click();

test.describe("on plain HTTP, which has no WebCrypto", () => {
  test.use({ site: ({ site }, use) => use(site.replace("127.0.0.1", "lan.test")) });

  test("a forged, stripped or edited replay gets a banner and no tick", async ({
    visit,
    server,
  }) => {
    const { genuine, buildSha256 } = await playMatch(server);
    await server.run("key", "rotate");
    const page = await visit("/#/replay");
    expect(await page.evaluate(() => "subtle" in crypto)).toBe(false);
    await expect(await open(page, genuine)).toContainText(/✓ This center signed.*✓ The frames/);
    await expect(banner(page)).toHaveCount(0);
    await photograph(page, "genuine");

    const renamed = rename(genuine, [HEADER, RESULT]);
    const forgeries: [string, Records, string][] = [
      ["forged", signAgain(renamed, buildSha256), "This center did not sign"],
      ["stripped", renamed.filter(([kind]) => kind !== SIGNATURE), "is not signed"],
      ["edited-result", rename(genuine, [RESULT]), "was altered"],
      ["edited-header", rename(genuine, [HEADER]), "was altered"],
    ];
    for (const [name, records, warning] of forgeries) {
      await leave(page);
      const result = await open(page, records);
      await expect(banner(page)).toContainText(warning);
      await expect(result).toContainText("only what the file says");
      await expect(result).not.toContainText("✓");
      await photograph(page, name);
    }
  });
});

test("a replay has no tick until the center's keys can be had", async ({ visit, server }) => {
  const { genuine } = await playMatch(server);
  const page = await visit("/#/replay");
  await page.route("**/v1/keys", (route) => route.fulfill({ status: 503 }));
  const result = await open(page, genuine);
  await expect(banner(page)).toContainText("could not be checked");
  await expect(result).not.toContainText("✓");
  await page.unroute("**/v1/keys");
  await expect(result).toContainText("✓ This center signed");
  await expect(banner(page)).toHaveCount(0);
});
