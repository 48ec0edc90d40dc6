import type { CenterOptions } from "../center.ts";
import type { Simulation } from "../game/simulation.ts";
import type { RunStore } from "../offline/run-store.ts";
/** Half of a display frame at 60 Hz. */
export declare const DEFAULT_BUDGET_MS = 8;
/** How the client plays. None of this touches the network. */
export interface PlayOptions<Picture> {
    /** Copies out what you draw. It is called only for the frames of a view. */
    readonly picture: (simulation: Simulation) => Picture;
    /** A poll starts no further frame after this long; by default 8 ms. */
    readonly timeBudgetMs?: number;
    /** The most that the jitter buffer holds frames back; by default 300 ms. */
    readonly maxBufferMs?: number;
    /** The most memory for the states of the last 10 s; by default 16 MiB. */
    readonly historyBytes?: number;
}
export interface ClientOptions<Picture> extends PlayOptions<Picture>, CenterOptions {
    /** Whether to dial `wss://`; by default, whether the page is `https://`. */
    readonly secure?: boolean;
    /** By default the global one. Node 20 has none, so pass that of `ws`. */
    readonly WebSocket?: SocketConstructor;
    /** In bytes, for each of the match's assets in turn. The client downloads those by itself. */
    readonly onAssetProgress?: (received: number, total: number | undefined) => void;
    /**
     * Where an offline run is kept until it is uploaded, so that a new client with the same ticket goes on
     * with it. By default that is `localStorage` in a browser, and `.tickwarden/runs` in the home folder
     * or `TICKWARDEN_RUN_FOLDER` under Node.js 20.16 and later. With `null`, it is lost with its client.
     */
    readonly runStore?: RunStore | null;
}
/** What {@link Client.ready} takes. */
export interface Game {
    /** `name@version`. For a build that was fetched by the ticket's hash, the ticket's `game`. */
    readonly game: string;
    /** The client starts it, and must be alone in stepping it. */
    readonly simulation: Simulation;
    /** A second instance, for {@link Client.predictedView}. The game must save and load. */
    readonly prediction?: Simulation;
}
/** As much of a WebSocket as the client uses. */
export interface Socket {
    binaryType: string;
    readonly bufferedAmount: number;
    send(data: Uint8Array<ArrayBuffer>): void;
    close(): void;
    addEventListener(type: "open" | "close" | "error", listener: () => void): void;
    addEventListener(type: "message", listener: (event: {
        data: unknown;
    }) => void): void;
}
export type SocketConstructor = new (url: string) => Socket;
