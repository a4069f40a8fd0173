import type { RepoCommands } from '@bloom/contracts';
import { type Redact, secretsIn } from '@bloom/sandbox';

/** As in `API_KEY=abc npm test` or `--password=abc`. A value that names a variable holds nothing. */
const ASSIGNMENT = /(\w+)=["']?([^\s"'$][^\s"']*)/g;

/** The commands for the repo's memory, unless there is no `verify` or one of them holds a secret. */
export function toRemember({ setup, verify }: RepoCommands, redact: Redact) {
  const text = `${setup ?? ''}\n${verify}`;
  const assignsSecret = [...text.matchAll(ASSIGNMENT)].some(
    ([, name = '', value]) => secretsIn({ [name]: value }).length > 0,
  );
  return verify && !assignsSecret && redact(text) === text ? { setup, verify } : undefined;
}
