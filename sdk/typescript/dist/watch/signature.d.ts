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
export declare const SIGNATURE_RECORD_BYTES: number;
/** Checks a replay against the public keys that you trust, in hex, as `/v1/keys` lists them. */
export declare function checkSignature(replay: {
    readonly header: {
        readonly buildSha256: string | undefined;
    };
    readonly seal?: Seal;
}, publicKeys: readonly string[]): SignatureStatus;
