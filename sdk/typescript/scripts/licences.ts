import { readFile } from "node:fs/promises";
import { join } from "node:path";

/** The terms of each package that has code in a bundle, whose `inputs` are paths from `root`. */
export async function licences(root: string, inputs: string[]): Promise<Uint8Array> {
  const folders = inputs.flatMap(
    (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].sort().map(async (folder) => {
    const read = (name: string) => readFile(join(root, folder, name), "utf8");
    const about = JSON.parse(await read("package.json")) as Record<string, string>;
    const terms = await read("LICENSE").catch(() => `Its terms are at ${about.homepage ?? ""}\n`);
    return `${[about.name, about.version, about.license].join(" ")}\n\n${terms}`;
  });
  return Buffer.from((await Promise.all(notices)).join("\n\n"));
}
