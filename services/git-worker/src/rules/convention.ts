import type { Convention } from '@bloom/contracts';
import { BLOOM_EMAIL, conventionOf } from '@bloom/git';
import { LRUCache } from 'lru-cache';
import { readCommit } from '../repository/ancestry.ts';
import type { Repository } from '../repository/repository.ts';
import { readFolder, treeOf } from '../repository/trees.ts';

const SUBJECTS_READ = 50;
/** Agents' commits are passed over, and may be most of the recent ones. */
const COMMITS_SEARCHED = 1000;
const LANDINGS_PASSED = 20;

const COMMITLINT_FILE = /^(\.commitlintrc.*|commitlint\.config\..*|package\.json)$/;
const CONVENTIONAL_PRESET = /@commitlint\/config-(conventional|angular)/;

const habits = new LRUCache<string, Convention>({ max: 1000 });

/** How subjects are written at `commit`: as commitlint's preset demands, else as people have. */
export async function readConvention(repository: Repository, commit: string): Promise<Convention> {
  for (const { path, id } of await readFolder(repository, await treeOf(repository, commit))) {
    const text = COMMITLINT_FILE.test(path) && (await repository.text(id));
    if (text && CONVENTIONAL_PRESET.test(text)) return { typed: true, initial: 'lower' };
  }
  const habit = (await knownHabit(repository, commit)) ?? (await readHabit(repository, commit));
  habits.set(commit, habit);
  return habit;
}

/** What Bloom has landed since the history was last read says nothing of how people write. */
async function knownHabit({ session }: Repository, commit: string) {
  for (let at: string | undefined = commit, passed = 0; at && passed < LANDINGS_PASSED; passed++) {
    if (habits.has(at)) return habits.get(at);
    const found = await readCommit(session, at);
    at = found?.isLanding ? found.parents[0] : undefined;
  }
}

async function readHabit(repository: Repository, commit: string): Promise<Convention> {
  const log = await repository.git([
    ...['rev-list', '--no-commit-header', '--format=%ae %s', `-${COMMITS_SEARCHED}`],
    ...['--no-merges', '--invert-grep', '--grep=^Bloom-Change: ', commit, '--'],
  ]);
  const subjects = log
    .split('\n')
    .filter((line) => !line.startsWith(`${BLOOM_EMAIL} `) && !/^\S*\[bot\]/.test(line))
    .map((line) => line.slice(line.indexOf(' ') + 1));
  return conventionOf(subjects.slice(0, SUBJECTS_READ));
}
