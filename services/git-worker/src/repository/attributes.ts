import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { userGitFolder } from './config.ts';
import type { Repository } from './repository.ts';
import { withIndexOf } from './scratch-index.ts';
import { listTree } from './trees.ts';

export const isAttributesFile = ({ path }: { path: string }) =>
  /(^|\/)\.gitattributes$/i.test(path);

/** Whether any of `commit`'s own attributes files has this text. */
export async function attributesMention(repository: Repository, commit: string, text: string) {
  for (const { id } of (await listTree(repository, commit)).filter(isAttributesFile)) {
    if ((await repository.text(id))?.includes(text)) return true;
  }
  return false;
}

/** Asking git takes an index of the whole commit, which most repos can be spared. */
async function mayHaveFilters(repository: Repository, commit: string): Promise<boolean> {
  const { commonDir, config, settings } = repository;
  // git keeps the system's attributes beside the system's config.
  const system = settings.find(({ scope }) => scope === 'system')?.file ?? '/etc/gitconfig';
  const files = [
    join(commonDir, 'info', 'attributes'),
    join(userGitFolder(), 'attributes'),
    join(system, '..', 'gitattributes'),
  ];
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  if (config.has('core.attributesfile') || config.has('attr.tree')) return true;
  return texts.join().includes('filter') || attributesMention(repository, commit, 'filter');
}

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
  if (!(await mayHaveFilters(repository, commit))) return new Map<string, string>();
  const pairs = [...(await attributeOf(repository, commit, 'filter', paths))];
  return new Map(pairs.filter(([, filter]) => !['unspecified', 'unset', 'set'].includes(filter)));
}
