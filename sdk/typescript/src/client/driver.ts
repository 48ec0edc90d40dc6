import { toHex } from "../bytes.ts";
import { askCenter, type CenterAnswer } from "../center.ts";
import { asError, TickwardenError } from "../error.ts";
import { routePass } from "../link/handshake.ts";
import type { RouteRequest } from "../link/route.ts";
import type { Input, Output } from "../link/server-link.ts";
import type { SeatKey, Ticket } from "../ticket.ts";
import { AssetFetcher } from "./asset-fetcher.ts";
import type { ClientOptions, Socket, SocketConstructor } from "./options.ts";
import type { Session } from "./session.ts";

/** For timeouts and repeats. Nothing in play waits for it, since a hidden tab throttles timers. */
const TICK_MS = 25;
/** Past this the socket is stuck. Packets are dropped, and the lanes repeat their data. */
const MAX_BUFFERED_BYTES = 256 * 1024;
const MAX_ROUTE_BYTES = 16 * 1024;
/** A center may hold the request for 1 s. One that takes 2 s more gives way to the next. */
const ROUTE_TIMEOUT_MS = 3000;

/** All of a client's I/O: it joins a session to a WebSocket, the centers and a timer. */
export class Driver {
  readonly #session: Session<unknown>;
  readonly #ticket: Ticket;
  readonly #pass: string;
  readonly #options: ClientOptions<unknown>;
  readonly #Socket: SocketConstructor;
  readonly #timer: ReturnType<typeof setInterval>;
  readonly #abort = new AbortController();
  readonly #assets: AssetFetcher;
  #socket: Socket | undefined;
  /** Each one turns to the next center. */
  #routeFailures = 0;

  constructor(
    session: Session<unknown>,
    ticket: Ticket,
    key: SeatKey,
    options: ClientOptions<unknown>,
  ) {
    this.#session = session;
    this.#ticket = ticket;
    this.#pass = routePass(key);
    this.#options = options;
    this.#Socket = options.WebSocket ?? globalSocket();
    const centers = options.centers ?? ticket.centers;
    this.#assets = new AssetFetcher(session, { ...options, centers }, this.#abort.signal, () =>
      this.flush(),
    );
    this.#timer = setInterval(() => this.#wake(), TICK_MS);
    this.flush();
  }

  /** Carries out whatever the session wants done. */
  flush(): void {
    for (const output of this.#session.takeOutputs()) this.#carryOut(output);
    this.#assets.poll();
    if (!this.#session.isOver) return;
    clearInterval(this.#timer);
    this.#abort.abort();
  }

  #wake(input?: Input): void {
    if (input) this.#session.handle(input);
    this.#session.runUnattended();
    this.flush();
  }

  #carryOut(output: Output): void {
    switch (output.kind) {
      case "dial":
        this.#dial(output.server);
        break;
      case "send":
        if (this.#socket && this.#socket.bufferedAmount < MAX_BUFFERED_BYTES) {
          this.#socket.send(output.packet);
        }
        break;
      case "hangUp": {
        const socket = this.#socket;
        this.#socket = undefined;
        socket?.close();
        break;
      }
      case "askRoute":
        void this.#askRoute(output);
    }
  }

  #dial(server: string): void {
    const url = `${(this.#options.secure ?? isPageSecure()) ? "wss" : "ws"}://${server}/`;
    try {
      this.#socket = new this.#Socket(url);
    } catch (cause) {
      // A malformed address, or one that the page may not dial: trying again would not help.
      this.#session.fail(asError(cause, "unreachable", `Cannot dial ${url}`));
      return;
    }
    const socket = this.#socket;
    const relay = (input: Input): void => {
      if (socket === this.#socket) this.#wake(input);
    };
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => relay({ kind: "opened" }));
    socket.addEventListener("close", () => relay({ kind: "closed" }));
    socket.addEventListener("error", () => relay({ kind: "closed" }));
    socket.addEventListener("message", ({ data }) => {
      if (data instanceof ArrayBuffer) relay({ kind: "packet", packet: new Uint8Array(data) });
    });
  }

  async #askRoute({ proof }: RouteRequest): Promise<void> {
    const { matchId, seat } = this.#ticket;
    const action = proof ? `check-in/${toHex(proof)}` : "route";
    const path = `/v1/matches/${encodeURIComponent(matchId)}/seats/${seat}/${action}`;
    this.#wake({ kind: "route", answer: await this.#askEachCenter(path) });
  }

  /** Asks the centers in turn until one answers. Undefined if none does. */
  async #askEachCenter(path: string): Promise<CenterAnswer | undefined> {
    const centers = this.#options.centers ?? this.#ticket.centers;
    const first = this.#routeFailures % centers.length;
    for (const center of [...centers.slice(first), ...centers.slice(0, first)]) {
      const answer = await askCenter({
        center,
        method: "POST",
        path,
        pass: this.#pass,
        maxBytes: MAX_ROUTE_BYTES,
        idleTimeoutMs: ROUTE_TIMEOUT_MS,
        fetch: this.#options.fetch,
        signal: this.#abort.signal,
      }).catch(() => undefined);
      if (answer?.status === 200 || answer?.status === 401) return answer;
      this.#routeFailures += 1;
    }
    return undefined;
  }
}

function globalSocket(): SocketConstructor {
  if (typeof WebSocket !== "undefined") return WebSocket;
  const message = 'There is no global WebSocket. Pass one as an option, such as that of "ws".';
  throw new TickwardenError("usage", message);
}

function isPageSecure(): boolean {
  return typeof location !== "undefined" && location.protocol === "https:";
}
