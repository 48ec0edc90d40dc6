/** How much this seat may send. Each command takes its length and 8 bytes more from the budget. */
export interface InputBudget {
    /** What is left now. Commands that fit in it are not refused as over budget. */
    readonly leftBytes: number;
    /** The size of a full budget. */
    readonly burstBytes: number;
    /** How fast it refills, per second of play. */
    readonly bytesPerSecond: number;
    /** The length of the longest command. */
    readonly maxCommandBytes: number;
}
export declare function costOf(commands: readonly {
    readonly payload: Uint8Array;
}[]): number;
