import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { setupFailure } from '../failures.ts';
import { GUEST, userGitFolder } from '../repository/config.ts';
import type { Repository } from '../repository/repository.ts';

/** They travel in one environment variable, which Linux limits to 128 KiB. */
const LARGEST_KB = 100;

/**
 * What the owner ignores besides the repo's `.gitignore` files, as text for a workspace's
 * `info/exclude`. A sandbox hides the owner's home, so git there could not read the originals.
 */
export async function readExcludes(repository: Repository): Promise<string> {
  // In this order, since the later pattern wins, as `info/exclude` does over the global file.
  const files = [...(await globalFile(repository)), join(repository.commonDir, 'info', 'exclude')];
  // git, too, passes over a file that it cannot read.
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  const patterns = texts
    .flatMap((text) => text.replace(/^\uFEFF/, '').split(/\r?\n/))
    .filter((line) => /^[^#\0][^\0]*$/.test(line));
  // agent-runner's common.sh finds the block by its first and last lines.
  const block = ["# The owner's patterns: start", ...patterns, "# The owner's patterns: end", ''];
  const text = block.join('\n');
  if (Buffer.byteLength(text) <= LARGEST_KB * 1000) return text;
  throw setupFailure(
    `The patterns in ${files.join(' and ')} pass the limit of ${LARGEST_KB} kB. Remove some.`,
  );
}

async function globalFile(repository: Repository): Promise<string[]> {
  const { config, path } = repository;
  if (config.has(GUEST)) return [];
  const named = config.get('core.excludesfile');
  if (named === undefined) return [join(userGitFolder(), 'ignore')];
  if (named.startsWith('~/')) return [join(homedir(), named.slice(1))];
  return [resolve(path, await repository.git(['config', '--type=path', 'core.excludesFile']))];
}
