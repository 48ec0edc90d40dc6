import type { Simulation } from "./simulation.ts";
/** The most that a center takes. */
export declare const MAX_BUILD_BYTES: number;
/** A game's WebAssembly build, compiled once for any number of simulations. */
export declare class Build {
    #private;
    /** In hex, as tickets and replays name it. */
    readonly sha256: string;
    private constructor();
    /** Rejects if the bytes are not a module that imports only WASI and has the ABI's exports. */
    static compile(bytes: Uint8Array): Promise<Build>;
    /** A new simulation, with a memory of its own. */
    instantiate(): Promise<Simulation>;
}
