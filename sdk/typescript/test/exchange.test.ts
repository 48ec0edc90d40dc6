/** This client against what each release's battle server said in a match, as the Rust client is. */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { fromBinary } from "@bufbuild/protobuf";
import { concat, toUtf8, Writer } from "../src/bytes.ts";
import { Session } from "../src/client/session.ts";
import { encodeFrame } from "../src/game/abi.ts";
import { CommandSchema, ReportSchema } from "../src/generated/play_pb.ts";
import type { Simulation } from "../src/index.ts";
import { Connection } from "../src/link/connection.ts";
import { pathInCheckout, readFromCheckout } from "./fixtures.ts";
import { challengeFor, KEY } from "./table.ts";

const RELEASES = "tests/compatibility/releases";
const STEP_MS = 10;
const LENGTH_MS = 9000;

/** When, whether on the play lane, and what in hex. */
type Said = [number, boolean, string];

interface Exchange {
  hash: string;
  up: Said[];
  down: Said[];
}

/** Its state is the hash of every frame so far, as a game is given it. */
function chain(): Simulation {
  const md5 = (bytes: Uint8Array) => new Uint8Array(createHash("md5").update(bytes).digest());
  let state = new Uint8Array(16);
  return {
    start: ({ seed }) => void (state = md5(new Writer().u64(seed).finish())),
    step: (frame) => {
      state = md5(concat([state, encodeFrame(frame)]));
      const isOver = frame.entries.some(({ kind }) => kind === "end");
      return isOver ? { places: [1, 2], summary: "{}" } : undefined;
    },
    hash: () => state,
    save: () => undefined,
    load: () => assert.fail("it has no snapshot"),
    describe: () => "",
  };
}

/** Does what the recorded player did, and gives all that the client says. */
function play(down: Said[], simulation: Simulation): { session: Session<null>; up: Said[] } {
  let now = 0;
  const world = { clock: () => now, random: (length: number) => new Uint8Array(length) };
  const session = new Session(KEY, "server", { picture: () => null }, world);
  const up: Said[] = [];
  let server: Connection | undefined;
  const hear = (packet: Uint8Array) => {
    if (packet[0] === 1) {
      const { challenge, keys } = challengeFor(packet);
      server = new Connection({ ...keys, sealing: keys.opening, opening: keys.sealing });
      session.handle({ kind: "packet", packet: challenge });
      return;
    }
    const { control = [], play = [] } = server?.receive(packet, now) ?? {};
    for (const it of control) up.push([now, false, Buffer.from(it).toString("hex")]);
    for (const it of play) up.push([now, true, Buffer.from(it).toString("hex")]);
  };
  for (now = -3 * STEP_MS; now < LENGTH_MS; now += STEP_MS) {
    for (const [, isPlay, message] of down.filter(([at]) => at === now)) {
      server?.send(isPlay ? "play" : "control", Buffer.from(message, "hex"));
    }
    for (const packet of server?.transmit(now) ?? []) session.handle({ kind: "packet", packet });
    if (now === 100) session.reportProgress(50);
    if (now === 300) session.ready({ game: "test@1", simulation });
    if (now === 600 || now === 2000) session.send(toUtf8("go"));
    if (now === 800) session.chat("team", "héllo");
    if (now === 1000 || now === 1500) session.request(now === 1000 ? "pause" : "resume");
    session.poll();
    for (const output of session.takeOutputs()) {
      if (output.kind === "dial") session.handle({ kind: "opened" });
      if (output.kind === "send") hear(output.packet);
    }
  }
  return { session, up };
}

/** What a client said, without its timing and what the protocol lets a client leave out. */
function gist(up: Said[]): unknown[][] {
  const onLane = (isPlay: boolean) =>
    up.filter((it) => it[1] === isPlay).map((it) => new Uint8Array(Buffer.from(it[2], "hex")));
  const commands = onLane(true).map((it) => fromBinary(CommandSchema, it));
  const reports = onLane(false).map((it) => fromBinary(ReportSchema, it).kind);
  const ofKind = (name: string) => reports.filter((it) => it.case === name);
  return [
    commands.map(({ number, payload }) => [number, payload]),
    reports.flatMap((it) => (it.case === "loaded" ? [it.value.game, it.value.startHash] : [])),
    ...["progress", "hash", "chat", "request", "claim"].map(ofKind),
  ];
}

for (const release of readdirSync(pathInCheckout(RELEASES))) {
  test(`it plays the match of release ${release}, and says what that release's client did`, () => {
    const file = readFromCheckout(`${RELEASES}/${release}/exchange.json`);
    const recorded = JSON.parse(file.toString()) as Exchange;
    const simulation = chain();
    const { session, up } = play(recorded.down, simulation);
    assert.deepEqual([session.status, session.error], ["finished", undefined]);
    assert.equal(Buffer.from(simulation.hash()).toString("hex"), recorded.hash);
    assert.ok(gist(up).every((said) => said.length > 0));
    assert.deepEqual(gist(up), gist(recorded.up));
  });
}
