import { someOf } from '../failures.ts';
import { listTree, sizesOf, SUBMODULE } from '../repository/trees.ts';
import { type Finding, pathsOf, type Work } from './rule.ts';

const LARGEST_NEW_FILE_MB = 10;

/** A folder, or a link, that an installer makes under this name. */
const NAMED =
  /^((?:.*?\/)??(?:node_modules|bower_components|jspm_packages|\.pnpm-store|\.venv|\.tox|__pycache__|\.gradle|\.terraform|vendor\/bundle))(?:\/|$)/s;
/** A file that an installer leaves at the top of its folder, whatever that is called. */
const MARKED =
  /^(.+)\/(?:pyvenv\.cfg|CACHEDIR\.TAG)$|^((?:.*\/)?vendor)\/(?:modules\.txt|autoload\.php)$|^((?:.*\/)?Pods)\/Manifest\.lock$/s;

const folderOf = (path: string) => (NAMED.exec(path) ?? MARKED.exec(path))?.slice(1).find(Boolean);

const isWithin = (folder: string) => (path: string) =>
  path === folder || path.startsWith(`${folder}/`);

/** A repo that keeps such a folder already has chosen to. */
export async function findDependencies(work: Work): Promise<Finding | null> {
  const { repository, tip, written, allowed } = work;
  const found = [...new Set(pathsOf(written).flatMap((path) => folderOf(path) ?? []))];
  if (found.length === 0) return null;
  const there = [...allowed, ...(await listTree(repository, tip)).map(({ path }) => path)];
  const folders = found.filter((folder) => !there.some(isWithin(folder)));
  if (folders.length === 0) return null;
  return {
    text:
      `The work adds installed dependencies: ${someOf(folders)}. Take them out of git with ` +
      '`git rm -r --cached`, and have .gitignore name them.',
    excusable: folders,
  };
}

/** A file in LFS is only a pointer here, so it passes. */
export async function findLargeFiles(work: Work): Promise<Finding | null> {
  const { repository, tip, written, allowed } = work;
  const files = written.filter(({ mode, path }) => mode !== SUBMODULE && !allowed.includes(path));
  const sizes = await sizesOf(
    repository,
    files.map(({ id }) => id),
  );
  const megabytes = (id: string) => (sizes.get(id) ?? 0) / 1e6;
  const large = files.filter(({ id }) => megabytes(id) > LARGEST_NEW_FILE_MB);
  if (large.length === 0) return null;

  const there = await listTree(repository, tip);
  const added = large.filter(
    ({ id, path }) => !there.some((old) => old.id === id || old.path === path),
  );
  if (added.length === 0) return null;
  const named = added.map(({ id, path }) => `${path} (${Math.ceil(megabytes(id))} MB)`);
  return {
    text:
      `The work adds files of over ${LARGEST_NEW_FILE_MB} MB: ${someOf([...new Set(named)])}. ` +
      'Take them out, or keep them in LFS if the repo uses it.',
    excusable: pathsOf(added),
  };
}
