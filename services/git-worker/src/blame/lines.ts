import type { BlamedLines } from '@bloom/contracts';
import type { Repository } from '../repository/repository.ts';
import { THROUGH_SQUASHES } from '../repository/squashes.ts';

export type Written = Pick<BlamedLines, 'from' | 'to' | 'origin' | 'wrote'>;

const GROUP = /^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)\n(?:[^\n]*\n)*?filename ([^\n]*)/gm;

/** git quotes a name as C does. With `core.quotePath` off, only ASCII is ever escaped. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const letters = new Map([...'abtnvfr'].map((letter, at) => [letter, 7 + at]));
  return name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, (_, code: string) => {
    const number = code.length === 3 ? parseInt(code, 8) : letters.get(code);
    return number === undefined ? code : String.fromCharCode(number);
  });
}

/**
 * Who wrote each line of `path` at `commit` or, with null, in the checkout. It sees through
 * squashes, renames, lines moved within a file or between files, and changes of white space.
 */
export async function whoWrote(
  repository: Repository,
  commit: string | null,
  path: string,
): Promise<Written[]> {
  const follow = ['-w', '-M', '-C'];
  const plain = ['--incremental', '--no-textconv', '--no-ignore-revs-file'];
  const args = ['blame', ...follow, ...plain, ...(commit ? [commit] : []), '--', path];
  // Reading a working file would run the one filter that `Repository` allows.
  const config = { ...THROUGH_SQUASHES.config, 'filter.lfs.process': '', 'filter.lfs.clean': '' };
  const output = await repository.git(args, { env: THROUGH_SQUASHES.env, config });
  return [...output.matchAll(GROUP)]
    .map(([, id = '', origin, from, count, name = '']) => ({
      from: Number(from),
      to: Number(from) + Number(count) - 1,
      origin: { path: unquote(name), line: Number(origin) },
      wrote: /^0+$/.test(id) ? null : id,
    }))
    .sort((a, b) => a.from - b.from);
}
