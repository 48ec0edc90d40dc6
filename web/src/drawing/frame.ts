// The sandboxed frame. A game's script runs in a worker that this starts, and never here: a worker
// has no page to navigate, no links to follow and no WebRTC, none of which a security policy stops.

import type { FromFrame, ToFrame } from "./messages.ts";

/** The code of `worker.ts`, on one line, so that the script's own lines keep their numbers. */
declare const WORKER: string;

const MAX_ERROR_LENGTH = 300;

const canvas = document.querySelector("canvas");
let worker: Worker | undefined;
/** The script can send any number of messages, and only one for each request is heard. */
let isAwaited = false;

function answer(error?: string): void {
  const message: FromFrame = { error: error?.slice(0, MAX_ERROR_LENGTH) };
  if (isAwaited || error !== undefined) parent.postMessage(message, "*");
  if (error !== undefined) worker?.terminate();
  isAwaited = false;
}

function start(script: string): Worker {
  const started = new Worker(URL.createObjectURL(new Blob([WORKER, script])));
  started.addEventListener("error", (event) => {
    event.preventDefault();
    answer(event.message ? `${event.message}, at line ${event.lineno}` : "it does not start");
  });
  started.addEventListener("message", ({ data }: MessageEvent<unknown>) => {
    if (!(data instanceof ImageBitmap)) {
      answer(String(data));
      return;
    }
    if (canvas && isAwaited) {
      [canvas.width, canvas.height] = [data.width, data.height];
      canvas.getContext("2d")?.drawImage(data, 0, 0);
    }
    data.close();
    answer();
  });
  return started;
}

addEventListener("message", ({ source, data }: MessageEvent<ToFrame>) => {
  if (source !== parent) return;
  if ("script" in data) {
    worker ??= start(data.script);
  } else {
    isAwaited = true;
    worker?.postMessage(data);
  }
});
