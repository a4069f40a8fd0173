/**
 * What a file would not keep as it is: control characters, half a surrogate pair, white space at
 * either end, and what already looks like an escape.
 */
const UNSAFE = /(?![\n\t])\p{Cc}|[\p{Cs}\u2028\u2029]|^\s|\s$|&(?=#\d+;)/gu;

/** Markdown's own character reference, which a reader sees as the character. */
export const reference = (character: string) => `&#${character.charCodeAt(0)};`;

export const escape = (text: string) => text.replace(UNSAFE, reference);

export const unescape = (text: string) =>
  text
    .trim()
    .replace(/&#(\d+);/g, (whole, code: string) =>
      Number(code) > 0xffff ? whole : String.fromCharCode(Number(code)),
    );
