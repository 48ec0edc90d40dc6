import { type Writer } from "../bytes.ts";
/** One step's input. */
export interface Frame {
    /** From 1. */
    readonly number: number;
    readonly entries: readonly Entry[];
}
export type Entry = Command | LogEvent;
/** What a player sent. It has all that the game ABI gives the referee, and nothing more. */
export interface Command {
    readonly kind: "command";
    readonly seat: number;
    readonly payload: Uint8Array;
}
/** A command as the log has it. Its number belongs to the seat, and only ever rises. */
export interface NumberedCommand {
    readonly number: number;
    readonly payload: Uint8Array;
}
/**
 * `backend` was posted by the studio's backend, and `joined` gives a seat to a player. The body of
 * each is JSON text, or for `joined` perhaps empty. `unknown` is an event from a later release.
 */
export type EventKind = "disconnected" | "reconnected" | "forfeited" | "end" | "backend" | "joined" | "unknown";
/** A seat forfeits by one of the first three, and a match ends by one of the last three. */
export type EventCause = "abandoned" | "surrendered" | "operator" | "timeUp" | "forfeit";
/** What the server wrote in the log. */
export interface LogEvent {
    readonly kind: EventKind;
    readonly frame: number;
    /** 255 for `end`, and for a `backend` event that concerns no seat. */
    readonly seat: number;
    /** For `forfeited` and `end`, unless it is from a later release. */
    readonly cause: EventCause | undefined;
    /** The kind as the game ABI numbers it. This and `body` are what the game is given. */
    readonly code: number;
    readonly body: Uint8Array;
}
export declare const COMMAND_CODE = 0;
/** A frame in the log's encoding. Entries take far more memory than bytes, so none is kept. */
export declare class LoggedFrame implements Frame {
    #private;
    readonly number: number;
    constructor(number: number, bytes: Uint8Array);
    get entries(): Entry[];
    commandsOf(seat: number): NumberedCommand[];
    get byteLength(): number;
    /** Writes the frame behind its length. */
    writeTo(writer: Writer): void;
}
/** The entry that has these parts in the game ABI. */
export declare function entryOf(frame: number, code: number, seat: number, body: Uint8Array): Entry;
