// WebCrypto is missing on plain-HTTP pages, so this uses a library.
import { ed25519 } from "@noble/curves/ed25519.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { hexToBytes } from "@noble/hashes/utils.js";
import { concat, toHex, toUtf8 } from "../bytes.ts";

/** A replay's signature, and the parts of the file that it covers. */
export interface Seal {
  /** The file up to the signature's record. */
  readonly log: Uint8Array;
  /** The body of that record. */
  readonly record: Uint8Array;
  /** The result's JSON. */
  readonly result: Uint8Array;
}

/**
 * What a replay's signature shows. Only a `trusted` one shows that a center wrote the file. It is
 * `missing` if it was stripped, or if the replay is incomplete.
 */
export type SignatureStatus = "trusted" | "unknown_signer" | "altered" | "missing";

const CONTEXT = toUtf8("tickwarden result 1\n");
const KEY_AT = 4;
const SIGNATURE_AT = KEY_AT + 32;
export const SIGNATURE_RECORD_BYTES = SIGNATURE_AT + 64;

/** Checks a replay against the public keys that you trust, in hex, as `/v1/keys` lists them. */
export function checkSignature(
  replay: { readonly header: { readonly buildSha256: string | undefined }; readonly seal?: Seal },
  publicKeys: readonly string[],
): SignatureStatus {
  if (!replay.seal) return "missing";
  const { log, record, result } = replay.seal;
  const { buildSha256 } = replay.header;
  const build = buildSha256 ? hexToBytes(buildSha256) : new Uint8Array(32);
  const [revision, key] = [record.subarray(0, KEY_AT), record.subarray(KEY_AT, SIGNATURE_AT)];
  const message = concat([CONTEXT, sha256(log), build, revision, result]);
  if (!ed25519.verify(record.subarray(SIGNATURE_AT), message, key, { zip215: false })) {
    return "altered";
  }
  return publicKeys.some((it) => it.toLowerCase() === toHex(key)) ? "trusted" : "unknown_signer";
}
