/** The checkout's files that tests read. */

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Build } from "../src/index.ts";

export function pathInCheckout(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

export function readFromCheckout(path: string): Buffer {
  return readFileSync(pathInCheckout(path));
}

export const skirmishBytes = readFromCheckout("games/skirmish/builds/skirmish-2.wasm");
export const skirmish = await Build.compile(skirmishBytes);
