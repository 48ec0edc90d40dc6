/** Makes a game in TypeScript a program that a check server can run. It is for Node.js. */
import { type Simulation } from "./game/simulation.ts";
/** A game that leaves out `save`, `load`, `describe` or `view` is served without them. */
export type Servable = Pick<Simulation, "start" | "step" | "hash"> & Partial<Simulation>;
/**
 * Answers the referee's calls on stdin and stdout until stdin closes. What the game prints through
 * `console` goes to stderr from then on.
 */
export declare function serve(game: Servable): void;
