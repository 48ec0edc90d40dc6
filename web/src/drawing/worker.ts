// Runs just before a game's drawing script, in the same worker, and calls its `draw`.

import type { Request } from "./messages.ts";

declare const draw: (
  context: OffscreenCanvasRenderingContext2D,
  state: unknown,
  view: Omit<Request, "json" | "ratio">,
) => void;

const canvas = new OffscreenCanvas(1, 1);

addEventListener("message", ({ data: { json, ratio, ...view } }: MessageEvent<Request>) => {
  try {
    // Setting the size also clears the canvas, and all that the script has set on its context.
    canvas.width = Math.ceil(view.width * ratio);
    canvas.height = Math.ceil(view.height * ratio);
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser cannot draw in a worker");
    context.scale(ratio, ratio);
    draw(context, JSON.parse(json), view);
    const picture = canvas.transferToImageBitmap();
    postMessage(picture, { transfer: [picture] });
  } catch (thrown) {
    postMessage(String(thrown));
  }
});
