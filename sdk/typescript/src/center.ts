/** Requests to a center, each bounded in size and in time. */

import { concat, fromUtf8 } from "./bytes.ts";
import { messageOf, TickwardenError } from "./error.ts";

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

/** Ends an answer that trickles for ever, yet lets the largest build through at 60 KB/s. */
const MAX_REQUEST_MS = 600_000;

/** Throws only if no whole answer came. Any status is an answer. */
export async function askCenter(request: CenterRequest): Promise<CenterAnswer> {
  const { center, path, method, pass, idleTimeoutMs, signal } = request;
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  const giveUp = (): void => controller.abort(new Error("it took too long"));
  const deadline = setTimeout(giveUp, MAX_REQUEST_MS);
  let silence = setTimeout(giveUp, idleTimeoutMs);
  signal?.addEventListener("abort", cancel);
  try {
    signal?.throwIfAborted();
    const response = await (request.fetch ?? fetch)(center.replace(/\/$/, "") + path, {
      method,
      body: request.body,
      headers: pass === undefined ? {} : { Authorization: `Bearer ${pass}` },
      signal: controller.signal,
    });
    const total = lengthOf(response);
    const body = await readBody(response, request.maxBytes, (received) => {
      clearTimeout(silence);
      silence = setTimeout(giveUp, idleTimeoutMs);
      if (response.ok) request.onProgress?.(received, total);
    });
    return { status: response.status, body };
  } catch (cause) {
    signal?.throwIfAborted();
    const message = `The center at ${center} gave no usable answer: ${messageOf(cause)}.`;
    throw new TickwardenError("unreachable", message, { cause });
  } finally {
    clearTimeout(deadline);
    clearTimeout(silence);
    signal?.removeEventListener("abort", cancel);
    cancel();
  }
}

/** A refusal in words: the status, and the problem's detail if there is one. */
export function describeRefusal({ status, body }: CenterAnswer): string {
  try {
    const { detail } = JSON.parse(fromUtf8(body)) as { detail?: unknown };
    if (typeof detail === "string") return `${status} (${detail})`;
  } catch {
    // A proxy's error page is not JSON, and its status says enough.
  }
  return String(status);
}

function lengthOf({ headers }: Response): number | undefined {
  // The length of a compressed body is not that of the bytes that are read.
  if (headers.has("Content-Encoding")) return undefined;
  return Number(headers.get("Content-Length")) || undefined;
}

async function readBody(
  response: Response,
  maxBytes: number,
  onPart: (received: number) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const reader = response.body?.getReader();
  const parts: Uint8Array[] = [];
  let received = 0;
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    received += part.value.length;
    if (received > maxBytes) throw new RangeError(`it sent over ${maxBytes} bytes`);
    parts.push(part.value);
    onPart(received);
  }
  return concat(parts);
}
