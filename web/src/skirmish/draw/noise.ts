/** A number from 0 to 1 that is always the same for the same three whole numbers. */
export function noise(x: number, y: number, salt: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(salt + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Noise that changes smoothly between whole numbers. */
export function patches(x: number, y: number): number {
  const [left, bottom] = [Math.floor(x), Math.floor(y)];
  const row = (up: number): number =>
    noise(left, bottom + up, 0) * (left + 1 - x) + noise(left + 1, bottom + up, 0) * (x - left);
  return row(0) * (bottom + 1 - y) + row(1) * (y - bottom);
}
