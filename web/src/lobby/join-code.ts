/** The code in what a player typed or pasted, which may be the whole link. */
export function joinCodeIn(text: string): string {
  return text
    .replace(/^.*\/join\//, "")
    .replace(/[\s/-]/g, "")
    .toUpperCase();
}
