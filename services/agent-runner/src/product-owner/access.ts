import { randomUUID } from 'node:crypto';
import type { Code } from '@bloom/contracts';
import type { Access } from '@bloom/product-owner';
import { Secrets } from '@bloom/sandbox';
import type { Runner } from '../runner.ts';
import { openRepo } from './repos.ts';

export interface Asker extends Pick<Access, 'record' | 'requireBudget' | 'tellOfLack'> {
  /** Whose record of the repo `history` may show. */
  account: string;
  signal: AbortSignal;
}

/** Lets a model read `code`. Give it the runner that `runnerFor` made for whoever asks. */
export function openAccess(runner: Runner, code: Code[], asker: Asker): Access {
  const { env, project } = runner;
  const { account, signal, ...listening } = asker;
  const secrets = new Secrets(runner);
  for (const { repo } of code) secrets.addGranted(repo.grants);
  const repos = code.map((each) =>
    openRepo(runner, each, {
      ...{ id: randomUUID(), account, project, signal },
      onPinned(commit) {
        const at = commit ? ` at ${commit.slice(0, 10)}` : ', which has no commits';
        asker.record({ kind: 'notice', text: `Reading ${each.repo.name}${at}.` });
      },
    }),
  );
  const limits = { calls: env.BLOOM_LLM_MAX_TOOL_CALLS, tokens: env.BLOOM_LLM_MAX_JOB_TOKENS };
  return { repos, limits, redact: secrets.redactCode, ...listening };
}
