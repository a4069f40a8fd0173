import { statSync } from 'node:fs';
import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { entryAt, staysInside } from '../disk.ts';
import { ownersCheckout, readStatus } from '../repository/checkouts.ts';
import type { Repository } from '../repository/repository.ts';

const LARGEST_BYTES = 1024 * 1024;

/** Ignored folders are not searched, so nothing comes from `node_modules`. */
async function listEnvFiles(owner: Repository): Promise<string[]> {
  const status = await readStatus(owner, '--ignored=matching', '--untracked-files=all');
  return status
    .filter(({ staged, path }) => staged === '!' && /^(.*\/)?\.env[^/\n]*$/.test(path))
    .map(({ path }) => path);
}

/** Copies the owner's ignored `.env*` files, and excludes them whatever `.gitignore` says. */
export async function copyEnvFiles(
  repository: Repository,
  defaultBranch: string,
  checkout: Repository,
): Promise<{ copied: string[]; tooLarge: string[] }> {
  const copied: string[] = [];
  const tooLarge: string[] = [];
  const source = await ownersCheckout(repository, defaultBranch);
  if (source === null) return { copied, tooLarge };

  for (const path of await listEnvFiles(await repository.at(source))) {
    const file = statSync(join(source, path), { throwIfNoEntry: false });
    const copy = join(checkout.path, path);
    // The tree may be an agent's, with a link where the owner has a folder.
    if (!file?.isFile() || !staysInside(checkout.path, path) || entryAt(copy)) continue;
    if (file.size > LARGEST_BYTES) {
      tooLarge.push(path);
      continue;
    }
    await mkdir(dirname(copy), { recursive: true });
    await writeFile(copy, await readFile(join(source, path)), { mode: 0o600, flag: 'wx' });
    copied.push(path);
  }
  const patterns = copied.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}\n`);
  await appendFile(join(checkout.gitDir, 'info', 'exclude'), `\n${patterns.join('')}`);
  return { copied, tooLarge };
}
