/** What to draw: `previous` blended towards `current` by `fraction`. */
export interface View<Picture> {
    /** Of the frame before, or the last view of a streamed match. After a jump it is `current`. */
    readonly previous: Picture;
    readonly current: Picture;
    /** From 0 to 1. */
    readonly fraction: number;
    /** The frame of `current`. */
    readonly frame: number;
    /** The frame of `previous`. */
    readonly previousFrame: number;
}
/** Keeps the last two pictures of a game, so that no frame is pictured twice. */
export declare class Camera<Picture> {
    #private;
    constructor(take: () => Picture);
    /** Pictures the game, which stands at `frame`. */
    shoot(frame: number): Picture;
    /** The view of the game, which came to `frame` from `span` frames before. */
    view(frame: number, fraction: number, span?: number): View<Picture>;
    /** For when the game's past has changed. */
    forget(): void;
}
