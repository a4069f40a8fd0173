import { isAlwaysGenerated, type Reading } from '@bloom/contracts';
import { numberLines, pathOf } from './diff.ts';
import { fence } from './fence.ts';
import { PIECE_CHARACTERS, piecesOf } from './pieces.ts';
import { defineTool } from './tools/definitions.ts';

/** How much of a diff is put in the prompt. A model with tools reads the rest through them. */
const PASTED = { withTools: 60_000, without: 200_000 };
const MOST_LISTED = 300;

interface ChangedFile {
  path: string;
  /** How many lines it adds and removes, as `+3 -1`. */
  size: string;
  /** Why nobody need read it. */
  exempt?: 'generated' | 'deleted';
  pieces: { text: string; wasShown: boolean }[];
}

/** The diff under review, and how much of it the model has been shown. */
export class Change {
  readonly #files: ChangedFile[];

  /** `files` is what `filesOf` gives. `generated` names those that the repo says a program writes. */
  constructor(files: string[], generated: readonly string[]) {
    this.#files = files.map((text) => {
      const path = pathOf(text) ?? '';
      const [heading = '', ...hunks] = text.split(/^(?=@@ )/m);
      const count = (sign: RegExp) => hunks.join('').match(sign)?.length ?? 0;
      const isGenerated = isAlwaysGenerated(path) || generated.includes(path);
      const deleted = /^deleted file mode/m.test(heading) ? 'deleted' : undefined;
      return {
        path,
        size: `+${count(/^\+/gm)} -${count(/^-/gm)}`,
        exempt: isGenerated ? 'generated' : deleted,
        pieces: piecesOf(numberLines(text)).map((piece) => ({ text: piece, wasShown: false })),
      };
    });
  }

  /** The blocks for the prompt: the files that fit, whole, and a list of the rest. */
  paste(hasTools: boolean): string[] {
    let room = hasTools ? PASTED.withTools : PASTED.without;
    let pasted = '';
    const listed = [];
    for (const { path, size, exempt, pieces } of this.#files) {
      const text = pieces.map((piece) => piece.text).join('');
      const fits = exempt !== 'generated' && text.length <= room;
      for (const piece of pieces) piece.wasShown = fits;
      if (fits) [pasted, room] = [pasted + text, room - text.length];
      else listed.push(`${path} (${size}${exempt ? `, ${exempt}` : ''})`);
    }
    const more = listed.length > MOST_LISTED ? [`and ${listed.length - MOST_LISTED} more`] : [];
    const list = [...listed.slice(0, MOST_LISTED), ...more].join('\n');
    return [fence('diff', pasted), fence('not-shown', list)];
  }

  /** The files that a reviewer has to read, and has not been shown in full. */
  get unread(): string[] {
    return this.#files
      .filter(({ exempt, pieces }) => !exempt && pieces.some(({ wasShown }) => !wasShown))
      .map(({ path }) => path);
  }

  readonly tool = defineTool({
    name: 'read_diff',
    description:
      'Reads more of the diff: the next part of it that you have not been shown. Call it until it says that nothing is left.',
    run: ({ path }) => this.#read(path),
  });

  #read(path: string | undefined): Reading {
    const files = this.#files.filter((file) => (path ? file.path === path : !file.exempt));
    if (path && files.length === 0)
      return { text: `The change does not touch ${path}.`, isError: true };
    const waiting = files.flatMap((file) =>
      file.pieces.flatMap((piece, at) => {
        const heading = at > 0 ? `[${file.path}, continued]\n` : '';
        return piece.wasShown ? [] : [{ piece, text: heading + piece.text }];
      }),
    );
    if (waiting.length === 0) return { text: 'Nothing is left: you have been shown all of it.' };

    let [text, given] = ['', 0];
    for (const next of waiting) {
      if (given > 0 && text.length + next.text.length > PIECE_CHARACTERS) break;
      next.piece.wasShown = true;
      text += next.text;
      given++;
    }
    const left = given < waiting.length ? 'There is more: call it again.' : 'Nothing is left.';
    return { text: `${text}\n[${left}]` };
  }
}
