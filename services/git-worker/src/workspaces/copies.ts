import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Repo, Workspace } from '@bloom/contracts';
import { type Copies, listCopies } from '@bloom/sandbox';
import { entryAt, staysInside } from '../disk.ts';
import { setupFailure } from '../failures.ts';
import { ownersCheckout } from '../repository/checkouts.ts';
import type { Repository } from '../repository/repository.ts';

const MOST_COPIES = 1000;

/** What a workspace that is cut now would be given, and from where. Null where there is no checkout. */
export async function findCopies(
  repository: Repository,
  repo: Repo,
): Promise<(Copies & { source: string }) | null> {
  const source = await ownersCheckout(repository, repo.defaultBranch);
  if (source === null) return null;
  const owner = await repository.at(source);
  return { source, ...(await listCopies(source, (args) => owner.git(args), repo.copy)) };
}

/** Copies the ignored files that the repo's `copy` chooses, and excludes them whatever `.gitignore` says. */
export async function copyIgnoredFiles(
  repository: Repository,
  repo: Repo,
  checkout: string,
): Promise<Pick<Workspace, 'copied' | 'withheld' | 'copiedFrom'>> {
  const found = await findCopies(repository, repo);
  if (!found) return { copied: [] };
  const count = found.copied.length + found.withheld.length;
  if (count > MOST_COPIES) {
    throw setupFailure(
      `${repo.name} has ${count} ignored files that \`copy\` matches or that are named \`.env*\`, and the limit is ${MOST_COPIES}. Name fewer, and have \`setup\` make the rest.`,
    );
  }

  const copied: string[] = [];
  for (const path of found.copied) {
    const copy = join(checkout, path);
    // The tree may be an agent's, with a link where the owner has a folder.
    if (!staysInside(checkout, path) || entryAt(copy)) continue;
    await mkdir(dirname(copy), { recursive: true });
    await writeFile(copy, await readFile(join(found.source, path)), { mode: 0o600, flag: 'wx' });
    copied.push(path);
  }
  const patterns = copied.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}\n`);
  await appendFile(join(checkout, '.git', 'info', 'exclude'), `\n${patterns.join('')}`);
  return { copied, withheld: found.withheld, copiedFrom: found.source };
}
