/** A session and a scripted server, joined in memory on a fake clock. */

import { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concat, fromUtf8, toUtf8 } from "../src/bytes.ts";
import { Session } from "../src/client/session.ts";
import { CommandSchema, NoticeSchema, ReportSchema } from "../src/generated/play_pb.ts";
import type { Command, Move, Report } from "../src/generated/play_pb.ts";
import type { Simulation } from "../src/index.ts";
import { Connection } from "../src/link/connection.ts";
import { answerChallenge } from "../src/link/handshake.ts";
import type { Output } from "../src/link/server-link.ts";

export const PERIOD_MS = 50;
const STEP_MS = 10;
const KEY = { room: new Uint8Array(16), seat: 0, secret: new Uint8Array(32) };

/** A game whose state is the text of all its commands. */
export function notebook(): Simulation {
  let text = "";
  return {
    start: () => void (text = ""),
    step: ({ entries }) => {
      for (const entry of entries) if (entry.kind === "command") text += fromUtf8(entry.payload);
      return undefined;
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
  #server: Connection | undefined;
  #sentFrames: number | undefined;
  #waiting: Command[] = [];
  #isPaused = false;
  #seed = 1;

  constructor() {
    this.session.ready({ game: "notebook@1", simulation: notebook(), prediction: notebook() });
  }

  run(ms: number): void {
    for (const end = this.now + ms; this.now < end; this.now += STEP_MS) {
      if (this.#sentFrames !== undefined && this.now % PERIOD_MS === 0 && !this.#isPaused)
        this.#closeFrame();
      for (const packet of this.#server?.transmit(this.now) ?? []) this.#deliver(packet);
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

  notify(kind: MessageInitShape<typeof NoticeSchema>["kind"]): void {
    this.#server?.send("control", toBinary(NoticeSchema, create(NoticeSchema, { kind })));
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
      return Uint8Array.of(KEY.seat, number, payload.length, ...payload);
    });
    this.log.push(concat(entries));
    for (const frame of this.log.slice(this.#sentFrames)) this.#server?.send("play", frame);
    this.#sentFrames = this.log.length;
  }

  #carryOut(output: Output): void {
    if (output.kind === "dial") this.session.handle({ kind: "opened" });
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
    const signed = hello.subarray(0, 59).with(0, 2);
    const challenge = concat([signed, hmac(sha256, KEY.secret, signed).subarray(0, 16)]);
    const keys = answerChallenge(KEY, new Uint8Array(16), challenge)?.keys;
    this.#server =
      keys && new Connection({ ...keys, sealing: keys.opening, opening: keys.sealing });
    this.#deliver(challenge);
    const { moves, nextCommand, nextRequest } = this;
    const input = { bytesPerS: 100, burstBytes: 6000, maxCommandBytes: 2000, frameBytes: 2008 };
    const setup = { frameRate: 1000 / PERIOD_MS, seats: [{ team: 0 }] };
    const value = { setup, moves, nextCommand, hashEvery: 1, framePeriodUs: PERIOD_MS * 1000 };
    this.notify({ case: "welcome", value: { ...value, nextRequest, input } });
  }
}
