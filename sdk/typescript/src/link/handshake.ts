import { equalBytes } from "@noble/ciphers/utils.js";
import { hkdf } from "@noble/hashes/hkdf.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concat, Reader, toHex, toUtf8, Writer } from "../bytes.ts";
import { TickwardenError } from "../error.ts";
import type { SeatKey } from "../ticket.ts";
import type { ConnectionKeys } from "./cipher.ts";

export const RANDOM_BYTES = 16;

const VERSION = 1;
const KINDS = { hello: 1, challenge: 2, proof: 3, unknownTicket: 5 } as const;
const SERIAL_BYTES = 8;
const MAC_BYTES = 16;
const SIGNED_BYTES = 59;
const KEY_BYTES = 32;
const CONNECTION_ID_BYTES = 8;

export function hello(key: SeatKey, random: Uint8Array): Uint8Array<ArrayBuffer> {
  const writer = new Writer().u8(KINDS.hello).u8(VERSION).put(key.room).u8(key.seat).put(random);
  return sign(key, writer.put(new Uint8Array(SERIAL_BYTES + RANDOM_BYTES)).finish());
}

/** Undefined unless the packet is an authentic challenge to the hello that had this random. */
export function answerChallenge(
  key: SeatKey,
  random: Uint8Array,
  packet: Uint8Array,
): { proof: Uint8Array<ArrayBuffer>; keys: ConnectionKeys } | undefined {
  const signed = packet.subarray(0, SIGNED_BYTES);
  if (packet[0] !== KINDS.challenge || !equalBytes(packet, sign(key, signed))) return undefined;
  const reader = new Reader(signed.subarray(1));
  const version = reader.u8();
  reader.take(key.room.length + 1);
  if (!equalBytes(reader.take(RANDOM_BYTES), random)) return undefined;
  if (version !== VERSION) {
    const message = `The server speaks protocol ${version}, and this client only ${VERSION}.`;
    throw new TickwardenError("outdated", message);
  }
  reader.take(SERIAL_BYTES);
  const serverRandom = reader.take(RANDOM_BYTES);
  const salt = concat([random, serverRandom]);
  const derive = (way: string): Uint8Array =>
    hkdf(sha256, key.secret, salt, toUtf8(`tickwarden ${VERSION} ${way}`), KEY_BYTES);
  return {
    proof: sign(key, concat([Uint8Array.of(KINDS.proof), signed.subarray(1)])),
    keys: {
      id: serverRandom.slice(0, CONNECTION_ID_BYTES),
      sealing: derive("up"),
      opening: derive("down"),
    },
  };
}

/** Whether the packet says that the server has no room for this ticket. */
export function isUnknownTicket(packet: Uint8Array): boolean {
  return packet.length === 1 && packet[0] === KINDS.unknownTicket;
}

/** What a center takes as proof of the seat, in hex. */
export function routePass(key: SeatKey): string {
  return toHex(sign(key, toUtf8("tickwarden route")));
}

function sign({ secret }: SeatKey, bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return concat([bytes, hmac(sha256, secret, bytes).subarray(0, MAC_BYTES)]);
}
