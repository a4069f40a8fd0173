import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { BLOOM_EMAIL, git, splitNul } from '@bloom/git';
import { rootLayout } from '@bloom/settings';
import { counted } from '../terminal/index.ts';
import { documentsBeside } from './place.ts';
import type { Around } from './reading.ts';

const MAX_NAMED = 10;
const AS_BLOOM = { 'user.name': 'Bloom', 'user.email': BLOOM_EMAIL };

/**
 * Agents are about to write a folder of a checkout. Copies the files there that no commit holds
 * to a ref, leaving the index and every branch alone. Gives what to tell the owner, if it found any.
 */
export async function copyUncommitted(planFile: string, { folder, checkout, config }: Around) {
  if (!checkout) return;
  const { top } = checkout;
  const outOfReach = [
    planFile,
    ...Object.values(documentsBeside(planFile)),
    rootLayout(folder).config,
  ];
  const changed = await git(folder, ['ls-files', '-z', '--full-name', '-mo', '--exclude-standard']);
  const files = splitNul(changed).filter(
    (file) => !file.endsWith('/') && !outOfReach.includes(join(top, file)),
  );
  if (files.length === 0) return;

  const tree = await treeOf(top, files);
  const ref = `refs/bloom/uncommitted/${tree.slice(0, 12)}`;
  const message = 'Keep the files that were not committed before a run';
  const commit = await git(top, ['commit-tree', '--no-gpg-sign', '-m', message, tree], {
    config: AS_BLOOM,
  });
  await git(top, ['update-ref', ref, commit]);

  const named = files.slice(0, MAX_NAMED).map((file) => relative(folder, join(top, file)));
  const more =
    files.length > MAX_NAMED ? `, and ${counted(files.length - MAX_NAMED, 'other')}` : '';
  return [
    `Tasks with no repo write ${folder} directly, where this is not committed: ${named.join(', ')}${more}.`,
    `Bloom kept a copy: \`git restore --source ${ref} <file>\` brings a file back.`,
    config.root === top &&
      folder === top &&
      'To give them workspaces instead, list this repo under `repos:` in bloom.config.yaml, with `path: .`.',
  ]
    .filter(Boolean)
    .join(' ');
}

async function treeOf(top: string, files: string[]): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), 'bloom-index-'));
  const env = { GIT_INDEX_FILE: join(scratch, 'index') };
  try {
    const input = files.map((file) => `${file}\0`).join('');
    await git(top, ['update-index', '--add', '--remove', '-z', '--stdin'], { env, input });
    return await git(top, ['write-tree'], { env });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
