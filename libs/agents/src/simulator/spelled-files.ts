export interface SpelledFile {
  path: string;
  text: string;
  /** Handed in first, so that a review has something to send back. */
  draft?: string;
}

/** A Markdown code block: its fence, its info string and its lines. */
const BLOCK = /^(`{3,})([^`\n]*)\n([^]*?)^\1`*[ \t]*$/gm;
const MARK = /(?:^|\s)(file|draft)=(?:"([^"]+)"|(\S+))/;

/** The files that code blocks marked `file=PATH` and `draft=PATH` spell out. The last one wins. */
export function spelledFiles(instructions: string): SpelledFile[] {
  const texts = new Map<string, string>();
  const drafts = new Map<string, string>();
  for (const [, , info = '', text = ''] of instructions.replaceAll('\r\n', '\n').matchAll(BLOCK)) {
    const [, mark, quoted, bare] = MARK.exec(info) ?? [];
    const path = quoted ?? bare;
    if (path) (mark === 'file' ? texts : drafts).set(path, text);
  }
  // A draft with no final version is all that there is to write.
  const all = new Map([...drafts, ...texts]);
  return [...all].map(([path, text]) => ({ path, text, draft: drafts.get(path) }));
}

export function isInsideTree(path: string): boolean {
  return path.split('/').every((part) => !['', '..', '.git'].includes(part.toLowerCase()));
}
