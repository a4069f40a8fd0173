/** Each begins with its `diff --git` line. A changed line cannot, as it starts with a sign. */
export const filesOf = (diff: string): string[] => diff.split(/(?<=\n)(?=diff --git )/);

/** The file that one of `filesOf` leaves behind. */
export function pathOf(file: string): string | undefined {
  const path = /^diff --git .* "?b\/(.*?)"?\n/.exec(file)?.[1];
  // git spells each byte of a letter outside ASCII as `\303`.
  return path?.replace(/(\\[0-7]{3})+/g, (bytes) =>
    Buffer.from(
      bytes
        .split('\\')
        .slice(1)
        .map((octal) => parseInt(octal, 8)),
    ).toString(),
  );
}

/** Puts each line's place in the new file before it, since a model counts lines badly. */
export function numberLines(diff: string): string {
  let next: number | null = null;
  const lines = diff.split('\n').map((line) => {
    const hunk = /^@@ -\S+ \+(\d+)/.exec(line);
    if (hunk) next = Number(hunk[1]);
    else if (line.startsWith('diff --git ')) next = null;
    else if (next !== null && /^[ +]/.test(line)) return `${next++} ${line}`;
    return line;
  });
  return lines.join('\n');
}
