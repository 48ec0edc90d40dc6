/** Little-endian integers and protobuf varints, in and out of byte arrays. */
export declare const toHex: (bytes: Uint8Array) => string;
export declare const NO_BYTES: Uint8Array;
/** Five groups of seven bits hold a `u32`. */
export declare const MAX_VARINT_BYTES = 5;
export declare function concat(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer>;
export declare function toUtf8(text: string): Uint8Array;
export declare function fromUtf8(bytes: Uint8Array): string;
/** Reads fields in order, and throws a `RangeError` rather than pass the end. */
export declare class Reader {
    #private;
    constructor(bytes: Uint8Array);
    get offset(): number;
    get remaining(): number;
    /** The next bytes, which are not copied. */
    take(length: number): Uint8Array;
    u8(): number;
    u16(): number;
    u32(): number;
    varint(): number;
    /** The game ABI's *bytes*: a `u32` length, and that many. */
    sized(): Uint8Array;
}
/** Writes fields in order. */
export declare class Writer {
    #private;
    get length(): number;
    put(bytes: ArrayLike<number>): this;
    u8(value: number): this;
    u16(value: number): this;
    u32(value: number): this;
    u64(value: bigint): this;
    varint(value: number): this;
    /** The game ABI's *bytes*: a `u32` length, and that many. */
    sized(bytes: Uint8Array): this;
    finish(): Uint8Array<ArrayBuffer>;
}
