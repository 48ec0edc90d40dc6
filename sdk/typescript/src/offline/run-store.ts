import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { concat } from "../bytes.ts";

/** Keeps offline runs under names of letters, digits and a dot. Each call may throw. */
export interface RunStore {
  /** Undefined if nothing has that name. */
  read(name: string): Uint8Array | undefined;
  /** Adds to what has that name. Appending no bytes still makes it. */
  append(name: string, bytes: Uint8Array): void;
  remove(name: string): void;
}

/** No run can be uploaded this long after it was last played. */
const KEPT_MS = 31 * 24 * 3600 * 1000;
const RUN_NAME = /^[0-9a-f]{32}\.(log|surrendered)$/;
const KEY_PREFIX = "tickwarden-run/";
/** An item is written whole, so a run is kept in parts of about this size. */
const PART_BYTES = 4096;

/** @internal */
export function defaultRunStore(): RunStore | null {
  const folder = typeof process === "undefined" ? undefined : inFolder();
  return folder ?? (typeof window === "undefined" ? null : new LocalRuns());
}

/** The native client's folder, with the same files. */
function inFolder(): RunStore | undefined {
  if (!("getBuiltinModule" in process)) return undefined;
  const fs = process.getBuiltinModule("node:fs");
  const home = (): string => `${process.getBuiltinModule("node:os").homedir()}/.tickwarden/runs`;
  const { TICKWARDEN_RUN_FOLDER: given = "" } = process.env;
  const folder = given === "" ? home() : given;
  const remove = (name: string): void => fs.rmSync(`${folder}/${name}`, { force: true });
  const isOld = (name: string): boolean => {
    const written = fs.statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.mtimeMs;
    return Date.now() - (written ?? Infinity) > KEPT_MS;
  };
  return {
    read(name) {
      fs.mkdirSync(folder, { recursive: true });
      fs.readdirSync(folder)
        .filter((other) => RUN_NAME.test(other) && isOld(other))
        .forEach(remove);
      return fs.existsSync(`${folder}/${name}`) ? fs.readFileSync(`${folder}/${name}`) : undefined;
    },
    append: (name, bytes) => fs.appendFileSync(`${folder}/${name}`, bytes),
    remove,
  };
}

/** In `localStorage`. Each part is an item `NAME/NUMBER`: the time of its writing, a space and base64. */
class LocalRuns implements RunStore {
  read(name: string): Uint8Array | undefined {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX))) {
      if (Date.now() - parseInt(localStorage.getItem(key) ?? "") > KEPT_MS)
        localStorage.removeItem(key);
    }
    const parts = this.#keysOf(name).map((key) => this.#bytesOf(key));
    return parts.length > 0 ? concat(parts) : undefined;
  }

  append(name: string, bytes: Uint8Array): void {
    const keys = this.#keysOf(name);
    const last = keys
      .slice(-1)
      .map((key) => this.#bytesOf(key))
      .filter((part) => part.length < PART_BYTES);
    const key = `${KEY_PREFIX}${name}/${keys.length - last.length}`;
    localStorage.setItem(key, `${Date.now()} ${base64Encode(concat([...last, bytes]))}`);
  }

  remove(name: string): void {
    this.#keysOf(name)
      .reverse()
      .forEach((key) => localStorage.removeItem(key));
  }

  #keysOf(name: string): string[] {
    const keys: string[] = [];
    const next = (): string => `${KEY_PREFIX}${name}/${keys.length}`;
    while (localStorage.getItem(next()) !== null) keys.push(next());
    return keys;
  }

  #bytesOf(key: string): Uint8Array {
    return base64Decode(localStorage.getItem(key)?.split(" ")[1] ?? "");
  }
}
