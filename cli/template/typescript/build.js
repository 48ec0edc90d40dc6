// Bundles the referee into a folder that holds all that it needs, and the bot beside that.

import { mkdir, writeFile } from "node:fs/promises";
import { argv } from "node:process";
import { context } from "esbuild";

const FOLDER = "build/{{name}}";

await mkdir(FOLDER, { recursive: true });
await writeFile(`${FOLDER}/game.toml`, 'command = ["node", "referee.mjs"]\n');
for (const options of [
  { entryPoints: ["src/referee.ts"], outfile: `${FOLDER}/referee.mjs` },
  { entryPoints: ["src/bot.ts"], outfile: "build/bot.js", packages: "external" },
]) {
  const bundle = await context({ bundle: true, platform: "node", format: "esm", ...options });
  await bundle.rebuild();
  await (argv.includes("--watch") ? bundle.watch() : bundle.dispose());
}
