import assert from "node:assert/strict";
import { test } from "node:test";
import { Build } from "../src/index.ts";
import { readFromCheckout } from "./fixtures.ts";

const UNREACHABLE = [0x00];
/** For numbers from -64 to 63. Memory is all zeros, so a reply at 0 is "done" and empty. */
const constant = (value: number) => [0x41, value & 0x7f];

/** A module with one page of memory, whose three functions have these bodies. */
function build({
  version = constant(1),
  input = constant(32),
  call = constant(0),
}): Promise<Build> {
  const sized = (bytes: number[]) => [bytes.length, ...bytes];
  const section = (id: number, ...items: number[][]) => [
    id,
    ...sized([items.length, ...items.flat()]),
  ];
  const named = (name: string, ...what: number[]) => [...sized([...Buffer.from(name)]), ...what];
  const functions = ["tw_abi_version", "tw_input", "tw_call"];
  return Build.compile(
    Uint8Array.from([
      ...Buffer.from("\0asm\x01\0\0\0"),
      ...section(1, [0x60, 0, 1, 0x7f], [0x60, 1, 0x7f, 1, 0x7f]),
      ...section(3, [0], [1], [1]),
      ...section(5, [0, 1]),
      ...section(7, named("memory", 2, 0), ...functions.map((name, at) => named(name, 0, at))),
      ...section(10, ...[version, input, call].map((body) => sized([0, ...body, 0x0b]))),
    ]),
  );
}

test("a build that traps, points outside its memory or answers wrongly says which", async () => {
  for (const [bodies, message] of [
    [{ version: constant(2) }, /game ABI 2/],
    [{ call: UNREACHABLE }, /crashed in "hash": unreachable/],
    [{ input: constant(-1) }, /outside its memory/],
    [{ call: constant(-1) }, /outside its memory/],
    [{}, /hash has 0 bytes/],
  ] as const) {
    await assert.rejects(async () => (await (await build(bodies)).instantiate()).hash(), message);
  }
});

test("WASI gives a build the same answers as the referee does, in every call", async () => {
  const [module = "", answers] = readFromCheckout("lib/host/tests/wasi.hex").toString().split("\n");
  const game = await (await Build.compile(Buffer.from(module, "hex"))).instantiate();
  const save = () => Buffer.from(game.save() ?? []).toString("hex");
  assert.deepEqual([save(), save()], [answers, answers]);

  const foreign = Buffer.from(module, "hex")
    .toString("latin1")
    .replace("sched_yield", "thread_stop");
  await assert.rejects(Build.compile(Buffer.from(foreign, "latin1")), /imports \w+\.thread_stop/);
});
