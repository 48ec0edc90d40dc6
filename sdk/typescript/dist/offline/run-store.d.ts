/** Keeps offline runs under names of letters, digits and a dot. Each call may throw. */
export interface RunStore {
    /** Undefined if nothing has that name. */
    read(name: string): Uint8Array | undefined;
    /** Adds to what has that name. Appending no bytes still makes it. */
    append(name: string, bytes: Uint8Array): void;
    remove(name: string): void;
}
