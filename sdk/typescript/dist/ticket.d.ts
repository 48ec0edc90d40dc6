/** What a spectator's ticket says, but for its pass. */
export interface SpectatorTicket {
    readonly matchId: string;
    /** `name@version` */
    readonly game: string;
    /** In hex, for {@link fetchBuild}. Undefined unless the game is a WebAssembly build. */
    readonly buildSha256: string | undefined;
    /** The center's URLs. Any of them will do. */
    readonly centers: readonly string[];
}
/** What a player's ticket says, but for its secret. */
export interface Ticket extends SpectatorTicket {
    readonly seat: number;
    /** Where the room was when the ticket was made, as `host:port`. An offline run has none. */
    readonly server: string;
    /** Whether it is for an offline run. */
    readonly isOffline: boolean;
}
/** What takes a seat. It is kept apart from the ticket's facts, which may be shown or logged. */
export interface SeatKey {
    readonly room: Uint8Array;
    readonly seat: number;
    readonly secret: Uint8Array;
}
/** Which kind of ticket the text begins like, if either. It checks no further. */
export declare function ticketKind(text: string): "player" | "spectator" | undefined;
/** Reads a player's ticket, or throws an error that says what is wrong with it. */
export declare function readTicket(text: string): Ticket;
/** Reads a spectator's ticket, or throws an error that says what is wrong with it. */
export declare function readSpectatorTicket(text: string): SpectatorTicket;
export declare function openSpectatorTicket(text: string): {
    ticket: SpectatorTicket;
    pass: string;
};
