// Replay files, and the viewer's controls for them.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";

import { expect, type Page } from "@playwright/test";

const ROOT = join(import.meta.dirname, "../..");
export const WASM = join(ROOT, "games/skirmish/builds/skirmish-2.wasm");
export const golden = (name: string): string => join(ROOT, "replays", name);
// Offsets in a replay file.
const HEADER_LENGTH_AT = 9;
const HEADER_AT = 14;

export async function goTo(page: Page, frame: number) {
  await page.getByLabel("Go to frame").fill(`${frame}`);
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("frame")).toHaveText(`${frame}`);
}

export async function drop(page: Page, name: string, bytes: Uint8Array) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, numbers]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(numbers)], fileName));
      return transfer;
    },
    [name, [...bytes]] as const,
  );
  await page.getByLabel("Open a replay").dispatchEvent("drop", { dataTransfer });
}

/** A golden replay with bytes of its header swapped for as many others, as anybody could do. */
export async function forged(...swaps: [Buffer, Buffer][]): Promise<Buffer> {
  const file = await readFile(golden("caves-1v1.twr"));
  const header = file.subarray(HEADER_AT, HEADER_AT + file.readUIntLE(HEADER_LENGTH_AT, 3));
  for (const [from, to] of swaps) to.copy(header, header.indexOf(from));
  file.writeUInt32LE(crc32(header), HEADER_AT + header.length);
  return file;
}
