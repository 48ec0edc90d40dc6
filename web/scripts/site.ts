// Turns the source into the files that a center serves.

import { readFile, readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

import { build } from "esbuild";

import { licences } from "../../sdk/typescript/scripts/licences.ts";

export const WEB = dirname(import.meta.dirname);

/** The site's files, by name. The same source always gives the same bytes. */
export async function buildSite({ isForPeople = false } = {}): Promise<Map<string, Uint8Array>> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: WEB,
    entryPoints: [
      { in: "src/main.tsx", out: "app" },
      { in: "src/main.css", out: "app" },
    ],
    outdir: "dist",
    bundle: true,
    format: "esm",
    target: "es2022",
    conditions: ["tickwarden-source"],
    minify: !isForPeople,
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const files = new Map<string, Uint8Array>();
  for (const { path, contents } of outputFiles) files.set(basename(path), contents);
  for (const name of await readdir(join(WEB, "public"))) {
    files.set(name, await readFile(join(WEB, "public", name)));
  }
  files.set("drawing.html", await drawingPage());
  return files.set("licences.txt", await licences(WEB, Object.keys(metafile.inputs)));
}

/** A page with all of its script inline, since its security policy lets it load nothing. */
async function drawingPage(): Promise<Uint8Array> {
  const bundle = async (name: string, define: Record<string, string> = {}): Promise<string> => {
    const entryPoints = [`src/drawing/${name}.ts`];
    const options = { absWorkingDir: WEB, entryPoints, bundle: true, minify: true, define };
    const { outputFiles } = await build({ ...options, target: "es2022", write: false });
    // In a block, "use strict" does not reach the game's own script, which follows the worker's.
    return `{${outputFiles[0]?.text.trim() ?? ""}}`;
  };
  const script = await bundle("frame", { WORKER: JSON.stringify(await bundle("worker")) });
  // With another colour scheme than the page around it, a frame is opaque.
  const style =
    "html{color-scheme:dark}body{margin:0}canvas{display:block;width:100vw;height:100vh}";
  const head = `<!doctype html><meta charset="utf-8"><title>Drawing</title><style>${style}</style>`;
  return Buffer.from(`${head}<canvas></canvas><script>${script}</script>\n`);
}
