import type { Frame } from "../game/frame.ts";
import type { Outcome, Setup, Simulation } from "../game/simulation.ts";
import { type View } from "../view.ts";
export interface TimelineOptions<Picture> {
    /** With its assets, if it names any. */
    readonly setup: Setup;
    /** The timeline starts it, and must be alone in stepping it. */
    readonly simulation: Simulation;
    /** Those there are so far, from frame 1. */
    readonly frames?: readonly Frame[];
    /** Copies out what you draw. It is called only for the frames of a view. */
    readonly picture: (simulation: Simulation) => Picture;
    /** The most memory for keyframes; by default 32 MiB. */
    readonly keyframeBytes?: number;
    /** In milliseconds, for the time budget; by default `performance.now`. */
    readonly clock?: () => number;
}
/**
 * A match that can be shown at any frame. On each display frame, `seek` to the position that you
 * want, `poll`, and draw `view()`.
 */
export declare class Timeline<Picture> {
    #private;
    readonly setup: Setup;
    /** Throws if the game refuses the setup. */
    constructor(options: TimelineOptions<Picture>);
    /** The last frame that can be shown. A log runs on past its game's end, so it drops to that. */
    get length(): number;
    /** The frame at which the game stands, which trails `position` during a seek. */
    get frame(): number;
    /** Where it was last told to go, within `length`. */
    get position(): number;
    get isSeeking(): boolean;
    /** How the game ended, while it stands at that frame. */
    get outcome(): Outcome | undefined;
    /** The memory that keyframes take now. */
    get keyframeBytes(): number;
    /** Of the state at `frame`, in hex. */
    hash(): string;
    /** Adds frames at the end. Those that it has already are skipped, and a gap throws. */
    append(frames: readonly Frame[]): void;
    /** Says where to go, in frames: 10.25 is a quarter of the way from frame 10 to 11. */
    seek(position: number): void;
    /**
     * Works towards `position`, and says whether it is there. It starts no further frame after
     * `budgetMs`. It throws if the game fails, and then stands at frame 0.
     */
    poll(budgetMs?: number): boolean;
    /** The view at `position`. During a seek it is the last one given, if there was one. */
    view(): View<Picture> | undefined;
}
