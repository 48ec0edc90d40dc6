import assert from "node:assert/strict";
import { test } from "node:test";
import { Decoder } from "../src/codec/decoder.ts";
import { readFromCheckout } from "./fixtures.ts";

const MAX_BYTES = 1000;

for (const chain of readFromCheckout("lib/codec/vectors.txt").toString().split("\n\n").slice(1)) {
  const [title, ...lines] = chain.trim().split("\n");
  test(`the decoder agrees with the vectors: ${title}`, () => {
    let decoder = new Decoder(MAX_BYTES);
    for (const [coded = "", view] of lines.map((line) => line.split(">"))) {
      const decode = () => Buffer.from(decoder.decode(Buffer.from(coded, "hex"))).toString("hex");
      if (view !== "refused") {
        assert.equal(decode(), view);
        continue;
      }
      assert.throws(decode, RangeError);
      decoder = new Decoder(MAX_BYTES);
    }
    assert.ok(lines.length > 1);
  });
}
