import { fromUtf8, NO_BYTES, Reader } from "../bytes.ts";
import { asError, messageOf, TickwardenError } from "../error.ts";
import { ABI_VERSION, CALLS, HASH_BYTES, REPLIES } from "./abi.ts";
import { decodeOutcome, encodeFrame, encodeSetup } from "./abi.ts";
import type { Frame } from "./frame.ts";
import type { Outcome, Setup, Simulation } from "./simulation.ts";
import type { Wasi } from "./wasi.ts";

/** What the referee allows, so a game that takes more could not be judged. */
const MAX_MEMORY_BYTES = 256 * 1024 * 1024;
/** Enough for a panic's message, and little enough to show. */
const MAX_REASON_BYTES = 1000;

type Call = keyof typeof CALLS;

interface Exports {
  readonly memory: WebAssembly.Memory;
  readonly tw_abi_version: () => number;
  readonly tw_input: (length: number) => number;
  readonly tw_call: (call: number) => number;
  readonly tw_panic?: () => number;
  /** A WASI reactor runs its constructors in this. */
  readonly _initialize?: () => void;
}

/** One instance of a build, behind the game ABI. No address that it gives is trusted. */
export class WasmSimulation implements Simulation {
  readonly #module: WebAssembly.Module;
  readonly #wasi: Wasi;
  #exports: Exports;
  /** Of the present match, if that has assets. No snapshot holds those. */
  #setupWithAssets: Setup | undefined;
  /** A trap leaves memory in any state, so only a new instance can go on. */
  #crash: TickwardenError | undefined;

  constructor(module: WebAssembly.Module, instance: WebAssembly.Instance, wasi: Wasi) {
    this.#module = module;
    this.#wasi = wasi;
    this.#exports = greet(module, instance, wasi);
  }

  start(setup: Setup): void {
    this.#revive();
    this.#setupWithAssets = setup.assets?.length ? setup : undefined;
    this.#require("start", encodeSetup(setup));
  }

  step(frame: Frame): Outcome | undefined {
    const output = this.#require("step", encodeFrame(frame));
    try {
      return output.length === 0 ? undefined : decodeOutcome(output);
    } catch (cause) {
      throw asError(cause, "game", `The game's outcome in frame ${frame.number} is malformed`);
    }
  }

  hash(): Uint8Array {
    const hash = this.#require("hash", NO_BYTES);
    if (hash.length === HASH_BYTES) return hash;
    throw new TickwardenError("game", `The game's hash has ${hash.length} bytes, not 16.`);
  }

  save(): Uint8Array | undefined {
    return this.#call("save", NO_BYTES);
  }

  load(snapshot: Uint8Array): void {
    if (this.#crash && this.#setupWithAssets) this.start(this.#setupWithAssets);
    this.#revive();
    this.#require("load", snapshot);
  }

  describe(): string {
    return fromUtf8(this.#require("describe", NO_BYTES));
  }

  view(seat: number): Uint8Array | undefined {
    return this.#call("view", Uint8Array.of(seat));
  }

  #revive(): void {
    if (!this.#crash) return;
    const instance = new WebAssembly.Instance(this.#module, this.#wasi.imports);
    this.#exports = greet(this.#module, instance, this.#wasi);
    this.#crash = undefined;
  }

  #require(call: Call, input: Uint8Array): Uint8Array {
    const output = this.#call(call, input);
    if (!output) throw new TickwardenError("game", `The game does not support "${call}".`);
    return output;
  }

  /** The call's output, or undefined if the game does not support it. */
  #call(call: Call, input: Uint8Array): Uint8Array | undefined {
    const { status, bytes } = this.#exchange(call, input);
    if (status === REPLIES.done) return bytes.slice();
    if (status === REPLIES.unsupported) return undefined;
    const reason = fromUtf8(bytes.subarray(0, MAX_REASON_BYTES));
    const verb = status === REPLIES.refused ? "refused" : "failed";
    throw new TickwardenError("game", `The game ${verb} to ${call}: ${reason}`);
  }

  #exchange(call: Call, input: Uint8Array): { status: number; bytes: Uint8Array } {
    if (this.#crash) throw this.#crash;
    try {
      this.#wasi.reset();
      this.#memoryAt(this.#exports.tw_input(input.length), input.length).set(input);
      const reply = new Reader(this.#memoryAt(this.#exports.tw_call(CALLS[call]), 0));
      return { status: reply.u32(), bytes: reply.sized() };
    } catch (cause) {
      const why = this.#panic() || withOutput(cause, this.#wasi);
      const message = `The game crashed in "${call}": ${why}`;
      this.#crash = new TickwardenError("game", message, { cause });
      throw this.#crash;
    }
  }

  /** The memory from an address on. Any call may grow it, which voids earlier views. */
  #memoryAt(signedAddress: number, length: number): Uint8Array {
    const address = signedAddress >>> 0;
    const { buffer } = this.#exports.memory;
    if (buffer.byteLength > MAX_MEMORY_BYTES) throw new RangeError("it took over 256 MiB");
    if (address + length > buffer.byteLength) {
      throw new RangeError(`it gave the address ${address}, which is outside its memory`);
    }
    return new Uint8Array(buffer, address);
  }

  #panic(): string {
    try {
      const address = this.#exports.tw_panic?.();
      if (!address) return "";
      return fromUtf8(new Reader(this.#memoryAt(address, 0)).sized().subarray(0, MAX_REASON_BYTES));
    } catch {
      // The trap's own message will have to do.
      return "";
    }
  }
}

function withOutput(thrown: unknown, { output }: Wasi): string {
  return output ? `${messageOf(thrown)}, after printing: ${output}` : messageOf(thrown);
}

function greet(module: WebAssembly.Module, instance: WebAssembly.Instance, wasi: Wasi): Exports {
  const exports = instance.exports as unknown as Exports;
  wasi.memory = exports.memory;
  wasi.reset();
  try {
    // As for the referee, a module with no imports constructs itself.
    if (WebAssembly.Module.imports(module).length > 0) exports._initialize?.();
  } catch (cause) {
    const message = `The build's constructors failed: ${withOutput(cause, wasi)}`;
    throw new TickwardenError("build", message, { cause });
  }
  const version = exports.tw_abi_version();
  if (version === ABI_VERSION) return exports;
  const message = `The build follows game ABI ${version}, and this client only ${ABI_VERSION}.`;
  throw new TickwardenError("build", message);
}
