import type { CenterAnswer } from "../center.ts";
import { TickwardenError } from "../error.ts";
/** Where a room is, as of an epoch. */
export interface Route {
    readonly server: string;
    readonly epoch: number;
}
/** Why a client has no server to play on. */
export type WaitCause = 
/** As far as is known the server is alive, so the trouble is on this player's way to it. */
"connection"
/** Neither the server nor any center answers. */
 | "center"
/** The match is moving to another server. */
 | "newServer"
/** The server was lost, and no other has room yet. */
 | "freeServer"
/** The server was lost, and the match waits for the other players to follow it. */
 | "otherPlayers";
/** Why the server is not heard. */
export interface Diagnosis {
    readonly cause: WaitCause;
    /** When the center gives the match up, if it is the center that the client waits for. */
    readonly givesUpAt?: number;
}
/** A request for the route, which with a server's `proof` is also a check-in. */
export interface RouteRequest {
    readonly proof: Uint8Array | undefined;
}
/** Knows where the room is, when to ask a center whether that has changed, and what it said. */
export declare class RouteFinder {
    #private;
    constructor(server: string);
    get server(): string;
    /** Takes a route if it is newer, and says whether it was. */
    learn(route: Route, now: number): boolean;
    /** A server of this epoch has sent its welcome. */
    arrived(epoch: number): void;
    /** A packet from the server outweighs what the centers have said or failed to say. */
    heardServer(now: number): void;
    /** Keeps the newest proof for the next request. */
    checkIn(proof: Uint8Array): void;
    /** The request to send now, if any. Each one must get an `answered`. */
    takeRequest(isServerLost: boolean, now: number): RouteRequest | undefined;
    /** Takes a center's answer, if one came, and says whether it has a newer route. */
    answered(answer: CenterAnswer | undefined, now: number, isRoomGone: boolean): boolean;
    /** Why there is no use in dialling any more, if there is none. */
    deadEnd(now: number): TickwardenError | undefined;
    /**
     * When a wait of `limitMs` that began at `since` is over. It lasts as long as the center waits,
     * and begins again when the room comes back, so that there is time to reach it.
     */
    deadline(since: number, limitMs: number): number;
    diagnose(now: number): Diagnosis;
}
