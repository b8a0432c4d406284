// Text for a terminal, in which no file name, source or reply can move the cursor or pose as another line.

/** Control characters, line separators, and the marks that reverse the order of text. */
const ACTIVE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

export function harmless(line: string): string {
  return line.replace(/[\t\n\r]+/g, " ").replace(ACTIVE, escaped);
}

export function harmlessJson(value: unknown): string {
  return JSON.stringify(value).replace(ACTIVE, escaped);
}
