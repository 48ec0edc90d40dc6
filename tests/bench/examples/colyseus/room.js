// A lockstep relay on Colyseus, as lean as Colyseus allows: raw bytes, and no state, pings or TLS.
// Unlike a battle server, it keeps no log and compares no hashes.

import { Buffer } from "node:buffer";
import { stdout } from "node:process";
import { performance } from "node:perf_hooks";
import { clearTimeout, setTimeout } from "node:timers";

import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

const FRAME_MS = 1000 / 15;
const HASH_BYTES = 16;
// The types of message. player.rs has the other end.
const [LOADED, TURN, FRAME] = [0, 1, 2];

class Relay extends Room {
  maxClients = 4;
  patchRate = null;
  #loaded = 0;
  /** @type {Uint8Array[]} */
  #commands = [];
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  onCreate() {
    this.onMessageBytes(LOADED, () => {
      if (++this.#loaded === this.maxClients) this.#closeFrameAt(performance.now() + FRAME_MS);
    });
    this.onMessageBytes(TURN, (_, turn) => this.#commands.push(turn.subarray(HASH_BYTES)));
  }

  onDispose() {
    clearTimeout(this.#timer);
  }

  /**
   * Colyseus's own timers are intervals of whole milliseconds, which drift.
   * @param {number} time
   */
  #closeFrameAt(time) {
    this.#timer = setTimeout(
      () => {
        this.broadcastBytes(FRAME, Buffer.concat(this.#commands.splice(0)), {});
        this.#closeFrameAt(time + FRAME_MS);
      },
      Math.max(1, time - performance.now()),
    );
  }
}

const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false });
server.define("relay", Relay);
await server.listen(0, "127.0.0.1");
stdout.write(`Colyseus is at 127.0.0.1:${transport.server.address().port}\n`);
