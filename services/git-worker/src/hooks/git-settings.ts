import { GUEST } from '../repository/config.ts';
import type { Repository } from '../repository/repository.ts';

/** A subsection may be a URL, with a password in it. */
const PLAIN_KEY = /^[\w-]+(\.[\w-]{1,30})?\.[\w-]+$/;
const SWITCH = /^(true|false|yes|no|on|off|[01])$/i;
const NUMBER = /^\d{1,10}[kmg]?$/i;
const SECRET_KEY = /pass|pw|pin$|otp|token|secret|key|auth|cred|code$/;
/** Bloom's own, and those of a program that git runs. */
const OTHER_SECTIONS = ['bloom', 'lfs'];

/**
 * The owner's git settings that a hook may read, such as `hooks.allownonascii`. The work's code runs
 * beside the hooks, and any text could be a secret or name a program, so only switches and numbers go.
 * Git's own settings stay behind, as they would change how the checkout works.
 */
export async function settingsForHooks(repository: Repository): Promise<[string, string][]> {
  // They are the operator's.
  if (repository.config.has(GUEST)) return [];
  const sectionOf = (key: string) => key.split('.', 1)[0]?.toLowerCase();
  const gitsOwn = (await repository.git(['help', '--config'])).split('\n').map(sectionOf);
  const taken = new Set([...gitsOwn, ...OTHER_SECTIONS]);
  return [...repository.config].filter(([key, value]) => {
    // `git diff --check` reads it, as in git's sample hook.
    if (key === 'core.whitespace') return /^[\w=, -]*$/.test(value);
    if (!PLAIN_KEY.test(key) || taken.has(sectionOf(key))) return false;
    return SWITCH.test(value) || (NUMBER.test(value) && !SECRET_KEY.test(key));
  });
}
