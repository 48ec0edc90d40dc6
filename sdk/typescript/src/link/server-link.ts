import type { CenterAnswer } from "../center.ts";
import { TickwardenError } from "../error.ts";
import type { SeatKey } from "../ticket.ts";
import { MAX_PACKET_BYTES } from "./cipher.ts";
import { Connection, type Delivery } from "./connection.ts";
import { answerChallenge, hello, isUnknownTicket, RANDOM_BYTES } from "./handshake.ts";
import { RouteFinder, type Diagnosis, type Route, type RouteRequest } from "./route.ts";

/** What the network says. Nothing may come from a socket after its `hangUp`. */
export type Input =
  | { readonly kind: "opened" | "closed" }
  | { readonly kind: "packet"; readonly packet: Uint8Array }
  | { readonly kind: "route"; readonly answer: CenterAnswer | undefined };

/** What the network is to do. There is one socket at a time, and each `askRoute` gets a `route`. */
export type Output =
  | { readonly kind: "dial"; readonly server: string }
  | { readonly kind: "send"; readonly packet: Uint8Array<ArrayBuffer> }
  | { readonly kind: "hangUp" }
  | ({ readonly kind: "askRoute" } & RouteRequest);

type State =
  | { readonly kind: "idle" | "dialling" | "ended" }
  | { readonly kind: "greeting"; readonly random: Uint8Array }
  | { readonly kind: "proving"; readonly proof: Uint8Array<ArrayBuffer>; readonly to: Connection }
  | { readonly kind: "connected"; readonly to: Connection };

/** The protocol's limit on silence. */
const SILENCE_MS = 3000;
/** After this much silence the centers are asked for a route, while the connection is kept. */
const ASK_AFTER_MS = 1000;
/** For TCP, TLS, the upgrade and the handshake: six round trips of a bad path. */
const DIAL_TIMEOUT_MS = 5000;
/** The server takes two connections a second from a seat. */
const DIAL_EVERY_MS = 500;
/** A server that is still being given a room ignores hellos, so even a stream repeats them. */
const GREET_EVERY_MS = 100;
/** Long enough for a failover, and short enough for a person who has a wrong address. */
const CONNECT_TIMEOUT_MS = 20_000;
/** Four of the largest states. A server that leaves this much unacknowledged is not listening. */
const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

/** Keeps a seat connected to its room, wherever that goes. It does no I/O and reads no clock. */
export class ServerLink {
  /** How long to go on without hearing from a server. */
  timeoutMs = CONNECT_TIMEOUT_MS;
  bytesSent = 0;
  bytesReceived = 0;
  readonly #key: SeatKey;
  readonly #random: (length: number) => Uint8Array;
  readonly #finder: RouteFinder;
  readonly #outputs: Output[] = [];
  #state: State = { kind: "idle" };
  #heardAt: number;
  #dialledAt = -Infinity;
  #greetedAt = -Infinity;
  /** The server has said that the room is not there, so there is no silence to wait out. */
  #isRoomGone = false;

  constructor(key: SeatKey, server: string, random: (length: number) => Uint8Array, now: number) {
    this.#key = key;
    this.#random = random;
    this.#finder = new RouteFinder(server);
    this.#heardAt = now;
  }

  /** Each new connection is another object. */
  get connection(): Connection | undefined {
    return this.#state.kind === "connected" ? this.#state.to : undefined;
  }

  get isEnded(): boolean {
    return this.#state.kind === "ended";
  }

  /** When a server was last heard, or else when the link was made. */
  get heardAt(): number {
    return this.#heardAt;
  }

  /** When the link gives up, unless it hears a server or news from a center first. */
  get givesUpAt(): number {
    return this.deadline(this.#heardAt, this.timeoutMs);
  }

  /** When a wait of `limitMs` is over, which a failover puts off. */
  deadline(since: number, limitMs: number): number {
    return this.#finder.deadline(since, limitMs);
  }

  /** Whether the server has been silent for long enough to ask the centers about it. */
  isServerLost(now: number): boolean {
    return this.#isRoomGone || now - this.#heardAt >= ASK_AFTER_MS;
  }

  diagnose(now: number): Diagnosis {
    return this.#finder.diagnose(now);
  }

  /** Throws if the server breaks the protocol, or speaks another. */
  handle(input: Input, now: number): Delivery | undefined {
    if (input.kind === "packet") return this.#receive(input.packet, now);
    if (input.kind === "route") {
      if (this.#finder.answered(input.answer, now, this.#isRoomGone)) this.#redial(now);
    } else if (input.kind === "closed") {
      this.hangUp(now);
    } else if (this.#state.kind === "dialling") {
      this.#greet({ kind: "greeting", random: this.#random(RANDOM_BYTES) });
    }
    return undefined;
  }

  /** Does what the time calls for. It gives an error once the room is out of reach for good. */
  tick(now: number): TickwardenError | undefined {
    if (this.#state.kind === "ended") return undefined;
    if (this.#isStale(now)) this.hangUp(now);
    if (this.connection) {
      for (const packet of this.connection.transmit(now)) this.#send(packet);
    } else {
      const error = this.#finder.deadEnd(now) ?? this.#timeoutError(now);
      if (error) return error;
      this.#seek(now);
    }
    const request = this.#finder.takeRequest(this.isServerLost(now), now);
    if (request) this.#outputs.push({ kind: "askRoute", ...request });
    return undefined;
  }

  takeOutputs(): Output[] {
    return this.#outputs.splice(0);
  }

  /** Notes the connected server's epoch, so that an older route is never taken for a newer. */
  arrived(epoch: number): void {
    this.#finder.arrived(epoch);
  }

  /** Takes a server's proof that it is alive to a center. */
  checkIn(proof: Uint8Array): void {
    this.#finder.checkIn(proof);
  }

  /** Leaves a server that has given the room away, for the route that it gave, if any. */
  moveOn(route: Route | undefined, now: number): void {
    if (route && this.#finder.learn(route, now)) {
      this.#redial(now);
    } else {
      this.hangUp(now);
      this.#isRoomGone = true;
    }
  }

  /** Ends the present connection or attempt. Another follows. */
  hangUp(now: number): void {
    if (this.#state.kind === "idle" || this.#state.kind === "ended") return;
    if (this.connection) this.#send(this.connection.goodbye(now));
    this.#outputs.push({ kind: "hangUp" });
    this.#state = { kind: "idle" };
  }

  end(now: number): void {
    this.hangUp(now);
    this.#state = { kind: "ended" };
  }

  #receive(packet: Uint8Array, now: number): Delivery | undefined {
    const state = this.#state;
    this.bytesReceived += packet.length;
    if (packet.length > MAX_PACKET_BYTES) return undefined;
    if (isUnknownTicket(packet) && state.kind !== "connected") {
      this.moveOn(undefined, now);
    } else if (state.kind === "greeting") {
      const answer = answerChallenge(this.#key, state.random, packet);
      if (answer)
        this.#greet({ kind: "proving", proof: answer.proof, to: new Connection(answer.keys) });
    } else if (state.kind === "proving" || state.kind === "connected") {
      const delivery = state.to.receive(packet, now);
      if (!delivery) return undefined;
      this.#state = { kind: "connected", to: state.to };
      this.#heardAt = now;
      this.#isRoomGone = false;
      this.#finder.heardServer(now);
      return delivery;
    }
    return undefined;
  }

  #greet(state: State): void {
    this.#state = state;
    this.#greetedAt = -Infinity;
  }

  #redial(now: number): void {
    this.hangUp(now);
    this.#dialledAt = -Infinity;
    this.#isRoomGone = false;
  }

  #isStale(now: number): boolean {
    if (!this.connection) return now - this.#dialledAt >= DIAL_TIMEOUT_MS;
    return now - this.#heardAt >= SILENCE_MS || this.connection.backlog > MAX_BACKLOG_BYTES;
  }

  #timeoutError(now: number): TickwardenError | undefined {
    if (now < this.givesUpAt) return undefined;
    const what = this.#isRoomGone ? "has not known this ticket" : "has not answered";
    const seconds = Math.round((now - this.#heardAt) / 1000);
    const message = `The battle server at ${this.#finder.server} ${what} for ${seconds} s.`;
    return new TickwardenError("unreachable", message);
  }

  #seek(now: number): void {
    const state = this.#state;
    if (state.kind === "idle" && now - this.#dialledAt >= DIAL_EVERY_MS) {
      this.#state = { kind: "dialling" };
      this.#dialledAt = now;
      this.#outputs.push({ kind: "dial", server: this.#finder.server });
    } else if (now - this.#greetedAt >= GREET_EVERY_MS) {
      this.#greetedAt = now;
      if (state.kind === "greeting") this.#send(hello(this.#key, state.random));
      if (state.kind === "proving") this.#send(state.proof);
    }
  }

  #send(packet: Uint8Array<ArrayBuffer>): void {
    this.bytesSent += packet.length;
    this.#outputs.push({ kind: "send", packet });
  }
}
