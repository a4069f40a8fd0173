import type { Repository } from './repository.ts';
import { withIndexOf } from './scratch-index.ts';

/** What `commit`'s attributes give each of `paths`: a value, `set`, `unset` or `unspecified`. */
export async function attributeOf(
  repository: Repository,
  commit: string,
  name: string,
  paths: string[],
) {
  const input = paths.map((path) => `${path}\0`).join('');
  const args = ['check-attr', '--cached', '--stdin', '-z', name];
  const answer = await withIndexOf(repository, commit, (index) =>
    repository.git(args, { ...index, input }),
  );
  const fields = answer.split('\0');
  return new Map(paths.map((path, at) => [path, fields[at * 3 + 2] ?? 'unset']));
}

/** The filter that `commit`'s attributes give to each of `paths` that has one. */
export async function filtersOf(repository: Repository, commit: string, paths: string[]) {
  const pairs = [...(await attributeOf(repository, commit, 'filter', paths))];
  return new Map(pairs.filter(([, filter]) => !['unspecified', 'unset', 'set'].includes(filter)));
}
