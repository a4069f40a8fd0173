import type { Convention } from '@bloom/contracts';
import { BLOOM_EMAIL, conventionOf } from '@bloom/git';
import type { Repository } from '../repository/repository.ts';

const SUBJECTS_READ = 50;
/** Agents' commits are passed over, and may be most of the recent ones. */
const COMMITS_SEARCHED = 1000;

const COMMITLINT_FILES = ['.commitlintrc*', 'commitlint.config.*', 'package.json'];
const CONVENTIONAL_PRESET = '@commitlint/config-(conventional|angular)';

/** How subjects are written at `commit`: as commitlint's preset demands, else as people have. */
export async function readConvention(repository: Repository, commit: string): Promise<Convention> {
  const files = COMMITLINT_FILES.map((name) => `:(top,glob)${name}`);
  const [preset, log] = await Promise.all([
    repository.ask(['grep', '--quiet', '-E', CONVENTIONAL_PRESET, commit, '--', ...files]),
    repository.git([
      ...['rev-list', '--no-commit-header', '--format=%ae %s', `-${COMMITS_SEARCHED}`],
      ...['--no-merges', '--invert-grep', '--grep=^Bloom-Change: ', commit, '--'],
    ]),
  ]);
  if (preset !== null) return { typed: true, initial: 'lower' };
  const subjects = log
    .split('\n')
    .filter((line) => !line.startsWith(`${BLOOM_EMAIL} `) && !/^\S*\[bot\]/.test(line))
    .map((line) => line.slice(line.indexOf(' ') + 1));
  return conventionOf(subjects.slice(0, SUBJECTS_READ));
}
