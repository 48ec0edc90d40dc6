/** Requests to a center, each bounded in size and in time. */
/** How to reach a center. */
export interface CenterOptions {
    /** URLs to use in place of the ticket's, such as the page's own origin. */
    readonly centers?: readonly string[];
    /** By default the global one. */
    readonly fetch?: typeof fetch;
}
export interface CenterRequest {
    readonly center: string;
    readonly path: string;
    readonly method?: "GET" | "POST" | "PUT";
    readonly body?: Uint8Array<ArrayBuffer>;
    /** In hex. */
    readonly pass?: string;
    readonly maxBytes: number;
    /** How long the center may send nothing. */
    readonly idleTimeoutMs: number;
    readonly fetch?: typeof fetch;
    readonly signal?: AbortSignal;
    readonly onProgress?: (received: number, total: number | undefined) => void;
}
export interface CenterAnswer {
    readonly status: number;
    readonly body: Uint8Array<ArrayBuffer>;
}
/** Throws only if no whole answer came. Any status is an answer. */
export declare function askCenter(request: CenterRequest): Promise<CenterAnswer>;
/** A refusal in words: the status, and the problem's detail if there is one. */
export declare function describeRefusal({ status, body }: CenterAnswer): string;
