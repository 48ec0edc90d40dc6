/** The lobby's limit, in characters. */
export const LONGEST_NAME = 24;

const TRAITS = "Bold Brisk Calm Daring Grim Keen Lucky Nimble Quiet Sly Stout Swift".split(" ");
const BEASTS = "Badger Boar Falcon Fox Heron Lynx Marten Otter Owl Raven Stag Wolf".split(" ");

/** So that a newcomer need not think of a name before playing. */
export function suggestName(): string {
  const pick = (words: string[]): string => words[Math.floor(Math.random() * words.length)] ?? "";
  return `${pick(TRAITS)} ${pick(BEASTS)}`;
}
