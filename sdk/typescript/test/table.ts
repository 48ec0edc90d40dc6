/** A session and a scripted server, joined in memory on a fake clock. */

import assert from "node:assert/strict";
import { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concat, fromUtf8, toUtf8, Writer } from "../src/bytes.ts";
import { Session } from "../src/client/session.ts";
import { CommandSchema, NoticeSchema, ReportSchema } from "../src/generated/play_pb.ts";
import type { Command, Move, Report } from "../src/generated/play_pb.ts";
import type { Simulation } from "../src/index.ts";
import { Cipher, MAX_CONTENT_BYTES } from "../src/link/cipher.ts";
import { Connection } from "../src/link/connection.ts";
import { answerChallenge } from "../src/link/handshake.ts";
import { readItems, writeItem, type FrameTag } from "../src/link/items.ts";
import type { Output } from "../src/link/server-link.ts";

export const PERIOD_MS = 50;
const STEP_MS = 10;
export const KEY = { room: new Uint8Array(16), seat: 0, secret: new Uint8Array(32) };

/** The command that ends a game of {@link notebook}. */
export const FULL_STOP = ".";

/** What the scripted server signs its log with. */
export function tagOf(frame: number, epoch: number): Uint8Array {
  return new Writer().u32(frame).u32(epoch).finish();
}

/** A game whose state is the text of all its commands. */
export function notebook(): Simulation {
  let text = "";
  return {
    start: () => void (text = ""),
    step: ({ entries }) => {
      for (const entry of entries) if (entry.kind === "command") text += fromUtf8(entry.payload);
      return text.endsWith(FULL_STOP) ? { places: [1], summary: "" } : undefined;
    },
    hash: () => sha256(toUtf8(text)).subarray(0, 16),
    save: () => toUtf8(text),
    load: (snapshot) => void (text = fromUtf8(snapshot)),
    describe: () => text,
  };
}

export class Table {
  now = 0;
  isPolled = true;
  /** The share of packets that are dropped, each way. */
  loss = 0;
  moves: Pick<Move, "epoch" | "frame">[] = [];
  readonly log: Uint8Array[] = [];
  readonly reports: Report["kind"][] = [];
  readonly session = new Session(
    KEY,
    "server",
    { picture: (game) => game.describe() },
    { clock: () => this.now, random: (length) => new Uint8Array(length) },
  );
  nextCommand = 0;
  nextRequest = 1;
  /** Whether all that the server sends is dropped. */
  isDeaf = false;
  /** Whether the server tags the newest frame in each packet that has data of the play lane. */
  sendsTags = true;
  /** While this is set, a new connection gets `TailWanted`, and its welcome only by `welcome()`. */
  tailAfter: number | undefined;
  /** What the welcome says. */
  hashedThrough = 0;
  /** The centers' answer: a body, a status, or undefined if none of them answers. */
  center: object | number | undefined;
  /** While this is set, the center leaves a request open. */
  isCenterHolding = false;
  readonly routeRequests: { at: number; proof: Uint8Array | undefined }[] = [];
  readonly dialled: string[] = [];
  /** How often the confirmed game was started or loaded. */
  restores = 0;
  #isAsked = false;
  #isDown = false;
  /** They open the server's packets and seal them again, so that frame tags can be added. */
  #ciphers: { opening: Cipher; sealing: Cipher } | undefined;
  #server: Connection | undefined;
  #sentFrames: number | undefined;
  #waiting: Command[] = [];
  #isPaused = false;
  #seed = 1;

  constructor({ isReady = true } = {}) {
    const game = notebook();
    const simulation: Simulation = {
      ...game,
      start: (setup) => {
        this.restores += 1;
        game.start(setup);
      },
      load: (snapshot) => {
        this.restores += 1;
        game.load(snapshot);
      },
    };
    if (isReady) this.session.ready({ game: "notebook@1", simulation, prediction: notebook() });
  }

  get epoch(): number {
    return this.moves.at(-1)?.epoch ?? 0;
  }

  run(ms: number): void {
    for (const end = this.now + ms; this.now < end; this.now += STEP_MS) {
      if (this.#sentFrames !== undefined && this.now % PERIOD_MS === 0 && !this.#isPaused)
        this.#closeFrame();
      for (const packet of this.#server?.transmit(this.now) ?? []) this.#tagAndDeliver(packet);
      if (this.#isAsked && !this.isCenterHolding) this.#answerRoute();
      if (this.isPolled) this.session.poll();
      this.session.runUnattended();
      for (const output of this.session.takeOutputs()) this.#carryOut(output);
    }
  }

  /** The notice comes in one packet with the last frame. */
  pause(): void {
    this.#isPaused = true;
    this.#closeFrame();
    this.notify({ case: "pauses", value: { seat: 0, resumesInMs: 60_000 } });
  }

  /** The room closes, and sends no further frame. */
  close(stored: boolean): void {
    this.#isPaused = true;
    this.notify({ case: "closed", value: { lastFrame: this.log.length, stored } });
  }

  notify(kind: MessageInitShape<typeof NoticeSchema>["kind"]): void {
    this.#server?.send("control", toBinary(NoticeSchema, create(NoticeSchema, { kind })));
  }

  welcome(): void {
    const { moves, nextCommand, nextRequest, hashedThrough } = this;
    const input = { bytesPerS: 100, burstBytes: 6000, maxCommandBytes: 2000, frameBytes: 2008 };
    const setup = { frameRate: 1000 / PERIOD_MS, seats: [{ team: 0 }] };
    const value = { setup, moves, nextCommand, hashEvery: 1, framePeriodUs: PERIOD_MS * 1000 };
    this.notify({ case: "welcome", value: { ...value, nextRequest, hashedThrough, input } });
  }

  /** Sends a packet of nothing but frame tags. */
  sendTags(...frames: number[]): void {
    this.#seal(tagItems(frames.map((frame) => ({ frame, tag: tagOf(frame, this.epoch) }))));
  }

  /** The server dies: its socket closes, and no server answers until `revive`. */
  crash(): void {
    this.#isDown = true;
    this.session.handle({ kind: "closed" });
    this.#server = this.#sentFrames = undefined;
  }

  revive(): void {
    this.#isDown = false;
  }

  #answerRoute(): void {
    const { center } = this;
    const status = typeof center === "number" ? center : 200;
    const body = concat([toUtf8(JSON.stringify(center ?? null))]);
    this.#isAsked = false;
    this.session.handle({
      kind: "route",
      answer: center === undefined ? undefined : { status, body },
    });
  }

  /** The tag goes in its frame's packet if there is room, and otherwise in one before it. */
  #tagAndDeliver(packet: Uint8Array): void {
    const content = this.#ciphers?.opening.open(packet);
    if (!content) return;
    const hasFrames = readItems(content).some((it) => it.kind === "data" && it.lane === "play");
    const frame = this.#sentFrames ?? 0;
    const tags = hasFrames && this.sendsTags ? [{ frame, tag: tagOf(frame, this.epoch) }] : [];
    const parts = [tagItems(tags), content];
    const whole = concat(parts);
    for (const part of whole.length <= MAX_CONTENT_BYTES ? [whole] : parts) this.#seal(part);
  }

  #seal(content: Uint8Array): void {
    if (this.#ciphers) this.#deliver(this.#ciphers.sealing.seal(content));
  }

  #isLost(): boolean {
    this.#seed = (this.#seed * 48_271) % 0x7fff_ffff;
    return this.#seed / 0x7fff_ffff < this.loss;
  }

  #deliver(packet: Uint8Array): void {
    if (!this.#isLost() && !this.isDeaf) this.session.handle({ kind: "packet", packet });
  }

  #closeFrame(): void {
    const entries = this.#waiting.splice(0).map(({ number, payload }) => {
      return new Writer().u8(KEY.seat).varint(number).varint(payload.length).put(payload).finish();
    });
    this.log.push(concat(entries));
    for (const frame of this.log.slice(this.#sentFrames)) this.#server?.send("play", frame);
    this.#sentFrames = this.log.length;
  }

  #carryOut(output: Output): void {
    if (output.kind === "dial") {
      this.dialled.push(output.server);
      this.session.handle({ kind: this.#isDown ? "closed" : "opened" });
    }
    if (output.kind === "askRoute") {
      this.routeRequests.push({ at: this.now, proof: output.proof });
      this.#isAsked = true;
    }
    if (output.kind === "hangUp") this.#server = this.#sentFrames = undefined;
    if (output.kind !== "send" || this.#isLost()) return;
    if (output.packet[0] === 1) this.#greet(output.packet);
    const delivery = this.#server?.receive(output.packet, this.now);
    for (const message of delivery?.play ?? []) {
      const command = fromBinary(CommandSchema, message);
      if (command.number < this.nextCommand) continue;
      this.#waiting.push(command);
      this.nextCommand = command.number + 1;
    }
    for (const message of delivery?.control ?? []) {
      const { kind, number } = fromBinary(ReportSchema, message);
      if (number > 0) {
        this.notify({ case: "answer", value: { number } });
        if (number < this.nextRequest) continue;
        this.nextRequest = number + 1;
      }
      this.reports.push(kind);
      if (kind.case !== "loaded") continue;
      this.#sentFrames = kind.value.framesHeld;
      this.notify({ case: "started", value: { lastFrame: this.log.length } });
    }
  }

  #greet(hello: Uint8Array): void {
    const { challenge, keys } = challengeFor(hello);
    this.#server = new Connection({ ...keys, sealing: keys.opening, opening: keys.sealing });
    this.#ciphers = {
      opening: new Cipher(keys),
      sealing: new Cipher({ ...keys, sealing: keys.opening }),
    };
    this.#deliver(challenge);
    if (this.tailAfter === undefined) this.welcome();
    else this.notify({ case: "tailWanted", value: { afterFrame: this.tailAfter, waitsMs: 4000 } });
  }
}

/** A server's answer to a hello, and the keys that the client then has. */
export function challengeFor(hello: Uint8Array) {
  const signed = hello.subarray(0, 59).with(0, 2);
  const challenge = concat([signed, hmac(sha256, KEY.secret, signed).subarray(0, 16)]);
  const keys = answerChallenge(KEY, new Uint8Array(16), challenge)?.keys;
  assert.ok(keys);
  return { challenge, keys };
}

function tagItems(tags: readonly FrameTag[]): Uint8Array {
  const writer = new Writer();
  for (const tag of tags) writeItem(writer, { kind: "frameTag", ...tag });
  return writer.finish();
}

/** A table whose match has run for a second. */
export function playing(): Table {
  const table = new Table();
  table.run(1000);
  assert.equal(table.session.status, "playing");
  return table;
}
