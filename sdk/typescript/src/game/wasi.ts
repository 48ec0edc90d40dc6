/**
 * WASI preview 1, in a world with nothing in it: the clock stands still, the randomness is the same
 * in every call, and there are no files. The referee gives the very same answers.
 */

import { concat, fromUtf8, NO_BYTES, Writer } from "../bytes.ts";

const MODULE = "wasi_snapshot_preview1";
const FUNCTIONS = `args_get args_sizes_get clock_res_get clock_time_get environ_get
  environ_sizes_get fd_advise fd_allocate fd_close fd_datasync fd_fdstat_get fd_fdstat_set_flags
  fd_fdstat_set_rights fd_filestat_get fd_filestat_set_size fd_filestat_set_times fd_pread
  fd_prestat_dir_name fd_prestat_get fd_pwrite fd_read fd_readdir fd_renumber fd_seek fd_sync
  fd_tell fd_write path_create_directory path_filestat_get path_filestat_set_times path_link
  path_open path_readlink path_remove_directory path_rename path_symlink path_unlink_file
  poll_oneoff proc_exit proc_raise random_get sched_yield sock_accept sock_recv sock_send
  sock_shutdown`.split(/\s+/);
/** Emscripten adds this to a standalone module whose memory may grow. It needs no answer. */
const MEMORY_HAS_GROWN = "emscripten_notify_memory_growth";

const ERRNO = { success: 0, badDescriptor: 8, badAddress: 21, notSupported: 58 } as const;
/** An `fdstat` of a character device that can be read and written. */
const TERMINAL = Uint8Array.from({ length: 24 }, (_, at) => ({ 0: 2, 8: 0x42 })[at] ?? 0);
/** The start of 2000, in nanoseconds. */
const TIME = new Writer().u64(946_684_800n * 1_000_000_000n).finish();
const RANDOM_SEED = 0x7477_6731;
/** The end of what a call prints is kept, since a failed `assert` comes last. */
const KEPT_OUTPUT_BYTES = 800;

export function isProvided({ module, name, kind }: WebAssembly.ModuleImportDescriptor): boolean {
  const isKnown =
    module === MODULE ? FUNCTIONS.includes(name) : module === "env" && name === MEMORY_HAS_GROWN;
  return isKnown && kind === "function";
}

/** The imports of one instance. */
export class Wasi {
  /** Set it once there is an instance. */
  memory: WebAssembly.Memory | undefined;
  #random = RANDOM_SEED;
  #output = NO_BYTES;

  get imports(): WebAssembly.Imports {
    const functions = FUNCTIONS.map((name) => {
      const call = (...values: (number | bigint)[]): number => this.#call(name, values);
      return [name, call] as const;
    });
    return { [MODULE]: Object.fromEntries(functions), env: { [MEMORY_HAS_GROWN]: () => 0 } };
  }

  /** What the game has printed since the last reset, on one line. */
  get output(): string {
    return fromUtf8(this.#output).replace(/\s+/g, " ").trim();
  }

  /** Comes before each call of the game ABI, so that a game has no state outside its memory. */
  reset(): void {
    this.#random = RANDOM_SEED;
    this.#output = NO_BYTES;
  }

  #call(name: string, values: readonly (number | bigint)[]): number {
    if (name === "proc_exit") throw new Error(`it called exit(${values[0] ?? 0})`);
    try {
      return this.#answer(
        name,
        values.map((value) => (typeof value === "number" ? value >>> 0 : 0)),
      );
    } catch (thrown) {
      if (thrown instanceof RangeError) return ERRNO.badAddress;
      throw thrown;
    }
  }

  #answer(name: string, [first = 0, second = 0, third = 0, fourth = 0]: number[]): number {
    if (name === "args_sizes_get" || name === "environ_sizes_get") {
      this.#at(first, 4).fill(0);
      this.#at(second, 4).fill(0);
    } else if (name === "clock_res_get") this.#at(second, 8).fill(0).set([1]);
    else if (name === "clock_time_get") this.#at(third, 8).set(TIME);
    else if (name === "random_get") this.#fillRandomly(this.#at(first, second));
    else if (name === "fd_fdstat_get" && first <= 2) this.#at(second, 24).set(TERMINAL);
    else if (name === "fd_read" && first === 0) this.#at(fourth, 4).fill(0);
    else if (name === "fd_write" && (first === 1 || first === 2))
      this.#print(second, third, fourth);
    else if (name === "poll_oneoff" || name === "proc_raise") return ERRNO.notSupported;
    else if (name === "fd_close" ? first > 2 : /^(fd|path|sock)_/.test(name)) {
      return ERRNO.badDescriptor;
    }
    return ERRNO.success;
  }

  /** Throws a `RangeError` for bytes that are outside the memory. */
  #at(address: number, length: number): Uint8Array {
    return new Uint8Array(this.memory?.buffer ?? new ArrayBuffer(0), address, length);
  }

  #word(address: number): DataView {
    return new DataView(this.#at(address, 4).buffer, address, 4);
  }

  /** The high bytes of Marsaglia's xorshift32. */
  #fillRandomly(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at++) {
      this.#random ^= this.#random << 13;
      this.#random ^= this.#random >>> 17;
      this.#random ^= this.#random << 5;
      bytes[at] = this.#random >>> 24;
    }
  }

  #print(pieces: number, count: number, result: number): void {
    let written = 0;
    for (let piece = pieces; piece < pieces + 8 * count; piece += 8) {
      const [address = 0, length = 0] = [0, 4].map((at) =>
        this.#word(piece + at).getUint32(0, true),
      );
      const last = this.#at(address, length).subarray(-KEPT_OUTPUT_BYTES);
      this.#output = concat([this.#output, last]).subarray(-KEPT_OUTPUT_BYTES);
      written += length;
    }
    this.#word(result).setUint32(0, written, true);
  }
}
