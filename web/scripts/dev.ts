// npm run dev -w web -- [CENTER_URL] [PORT]

import { startProxy } from "./proxy.ts";

const [center = "http://127.0.0.1:7700", port = "7780"] = process.argv.slice(2);
await startProxy(center, Number(port));
console.log(`http://127.0.0.1:${port} has the site from its source, and all else from ${center}.`);
