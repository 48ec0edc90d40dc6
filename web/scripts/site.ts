// Turns the source into the files that a center serves.

import { readFile, readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

import { build } from "esbuild";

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
  return files.set("licences.txt", await licences(Object.keys(metafile.inputs)));
}

/** The terms of each package that has code in the bundle. */
async function licences(inputs: string[]): Promise<Uint8Array> {
  const folders = inputs.flatMap(
    (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].sort().map(async (folder) => {
    const read = (name: string) => readFile(join(WEB, folder, name), "utf8");
    const about = JSON.parse(await read("package.json")) as Record<string, string>;
    const terms = await read("LICENSE").catch(() => `Its terms are at ${about.homepage ?? ""}\n`);
    return `${[about.name, about.version, about.license].join(" ")}\n\n${terms}`;
  });
  return Buffer.from((await Promise.all(notices)).join("\n\n"));
}
