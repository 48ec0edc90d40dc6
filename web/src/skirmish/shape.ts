// Checks untrusted JSON against the shape that is expected of it, and gives it a type.

/** Gives the value as a `T`, or throws a `ShapeError`. */
export type Shape<T> = (value: unknown) => T;

export class ShapeError extends Error {
  readonly #path: string;
  readonly #expected: string;

  constructor(expected: string, path = "") {
    super(`${path ? `${path}: ` : ""}expected ${expected}`);
    [this.#path, this.#expected] = [path, expected];
  }

  under(key: string | number): ShapeError {
    return new ShapeError(this.#expected, this.#path ? `${key}.${this.#path}` : `${key}`);
  }
}

/** The path is put together only on the way out of a failure, so that success costs nothing. */
function within<T>(key: string | number, shape: Shape<T>, value: unknown): T {
  try {
    return shape(value);
  } catch (error) {
    throw error instanceof ShapeError ? error.under(key) : error;
  }
}

export function whole(least: number, most: number): Shape<number> {
  return (value) => {
    if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) {
      return value;
    }
    throw new ShapeError(`a whole number from ${least} to ${most}`);
  };
}

export function oneOf<const T>(choices: readonly T[]): Shape<T> {
  return (value) => {
    if (choices.includes(value as T)) return value as T;
    throw new ShapeError(`one of ${choices.join(", ")}`);
  };
}

export function optional<T>(shape: Shape<T>): Shape<T | undefined> {
  return (value) => (value === null || value === undefined ? undefined : shape(value));
}

export function list<T>(shape: Shape<T>, most: number): Shape<T[]> {
  return (value) => {
    if (!Array.isArray(value) || value.length > most) {
      throw new ShapeError(`a list of at most ${most}`);
    }
    return value.map((item, index) => within(index, shape, item));
  };
}

/** An object with these fields. Any others are left out. */
export function fields<T extends object>(shapes: { [K in keyof T]: Shape<T[K]> }): Shape<T> {
  const entries = Object.entries<Shape<unknown>>(shapes);
  return (value) => {
    if (typeof value !== "object" || value === null) throw new ShapeError("an object");
    const checked: Record<string, unknown> = {};
    for (const [key, shape] of entries) {
      checked[key] = within(key, shape, (value as Record<string, unknown>)[key]);
    }
    return checked as T;
  };
}

/** An object with a value of one shape under each of these keys. */
export function table<K extends string, T>(
  keys: readonly K[],
  shape: Shape<T>,
): Shape<Record<K, T>> {
  return fields(Object.fromEntries(keys.map((key) => [key, shape]))) as Shape<Record<K, T>>;
}

export function converted<A, B>(shape: Shape<A>, convert: (value: A) => B): Shape<B> {
  return (value) => convert(shape(value));
}
