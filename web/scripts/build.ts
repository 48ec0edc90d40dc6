// Writes `dist`, which is committed, so that cargo alone makes a working binary.

import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { WEB, buildSite } from "./site.ts";

const [files, dist] = [await buildSite(), join(WEB, "dist")];
await rm(dist, { recursive: true, force: true });
await mkdir(dist);
for (const [name, bytes] of files) await writeFile(join(dist, name), bytes);
