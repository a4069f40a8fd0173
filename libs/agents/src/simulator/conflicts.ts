const CONFLICT =
  /^<{7} .*\r?\n([^]*?)(?:^\|{7} .*\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7} .*(?:\r?\n)?/gm;

/** Replaces each conflict with our lines, then theirs. Latin-1 keeps every other byte as it is. */
export function keepBothSides(content: Buffer): Buffer {
  return Buffer.from(content.toString('latin1').replace(CONFLICT, '$1$2'), 'latin1');
}
