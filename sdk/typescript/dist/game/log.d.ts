import { LoggedFrame, type Frame, type LogEvent } from "./frame.ts";
/** A match's frames, checked as they are added. It throws a `RangeError` for bad ones. */
export declare class Log {
    #private;
    get length(): number;
    get frames(): readonly Frame[];
    get events(): readonly LogEvent[];
    frame(number: number): Frame | undefined;
    /** Adds one frame, and gives it. */
    push(bytes: Uint8Array): LoggedFrame;
    /** Adds whole frames that stand back to back, each behind its length. */
    extend(bytes: Uint8Array): void;
    /** The frames after `after` and up to `last`, each behind its length, cut into parts. */
    encode(after: number, last: number, partBytes: number): Generator<Uint8Array, void>;
    /** Removes the frames after `frame`, and gives them. */
    cutAfter(frame: number): LoggedFrame[];
}
