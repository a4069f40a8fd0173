import { join } from 'node:path';
import { authorName, BLOOM_EMAIL } from '@bloom/git';
import { GIT_SCRIPTS } from '../installation.ts';

/** These outrank the workspace's own config, so that Bloom's git does the same in any workspace. */
const CONFIG = Object.entries({
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.quotePath': 'false',
  'core.excludesFile': join(GIT_SCRIPTS, 'ignored'),
  'color.ui': 'false',
  'commit.gpgSign': 'false',
  'merge.verifySignatures': 'false',
  'merge.autoStash': 'false',
  'rerere.enabled': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
});

export const GIT_SETTINGS: Record<string, string> = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_TERMINAL_PROMPT: '0',
  GIT_EDITOR: ':',
  LC_ALL: 'C',
  GIT_CONFIG_COUNT: String(CONFIG.length),
  ...Object.fromEntries(
    CONFIG.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key] as const,
      [`GIT_CONFIG_VALUE_${index}`, value] as const,
    ]),
  ),
};

/** A private HOME has no git identity, and the owner's must not be put to an agent's commits. */
export function gitIdentity(agent?: string): Record<string, string> {
  const name = authorName(agent);
  return {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: BLOOM_EMAIL,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: BLOOM_EMAIL,
  };
}
