import { stripVTControlCharacters } from 'node:util';
import { excerptOf } from '@bloom/domain';
import { z } from 'zod';
import type { Api } from './api.ts';
import { branchRules } from './branch-rules.ts';
import { refusedWith, setupFailure, unless } from './failures.ts';
import { type Pull, Text } from './replies.ts';
import { clip } from './text.ts';
import type { Check } from './types.ts';

/** For each of a failed run's summary, annotations and log. */
const OUTPUT_LIMIT = 8000;
const PASSING = ['success', 'neutral', 'skipped'];

const Run = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: z.string().nullable(),
  html_url: z.string().nullable(),
  app: z.object({ slug: z.string().optional() }).nullable(),
  output: z.object({ title: Text, summary: Text, text: Text, annotations_count: z.number() }),
});
type Run = z.infer<typeof Run>;

const Status = z.object({
  context: z.string(),
  state: z.string(),
  description: Text,
  target_url: z.string().nullable(),
});

const Annotation = z.object({ path: z.string(), start_line: z.number(), message: Text });

const Commit = z.object({
  sha: z.string(),
  commit: z.object({
    verification: z.object({ verified: z.boolean(), reason: z.string() }).optional(),
  }),
});

export const NO_CHECK_RUNS =
  "GitHub does not show this repo's check runs to Bloom, so Bloom could merge nothing. A fine-grained token cannot read them in a private repo, whatever its permissions. Use a classic token with the `repo` and `workflow` scopes, or a GitHub App that can read checks.";

/** The ends of failed runs' logs, by id. They never change, and each reading costs quota. */
export interface Logs {
  get(id: number): string | undefined;
  set(id: number, output: string): unknown;
}

export async function readChecks(api: Api, pull: Pull, logs: Logs): Promise<Check[]> {
  const checks = await checksOn(api, pull.head.sha, (run) => outputOf(api, run, logs));
  const failed = (all: Check[]) => all.filter(({ state, cause }) => state === 'failed' && !cause);
  if (failed(checks).length > 0) {
    const onBase = failed(await checksOn(api, pull.base.ref, () => Promise.resolve('')));
    for (const check of failed(checks)) {
      if (onBase.some(({ name }) => name === check.name)) check.cause = 'base';
    }
  }
  return checks;
}

/** GitHub says only that such a pull request is `blocked`, as it does of one that lacks approvals. */
export async function readSignatures(api: Api, pull: Pull): Promise<Check[]> {
  if (pull.mergeable_state !== 'blocked') return [];
  const commits = await api.list('/pulls/{number}/commits', Commit, { number: pull.number });
  const unverified = commits.flatMap(({ sha, commit: { verification } }) =>
    verification?.verified === false ? `${sha.slice(0, 8)} (${verification.reason})` : [],
  );
  if (unverified.length === 0 || !(await branchRules(api, pull.base.ref)).signatures) return [];
  const output = `${pull.base.ref} takes only commits whose signatures GitHub can verify. These fail: ${unverified.slice(0, 10).join(', ')}. The key must be added as a signing key to the account that has the commit's address.`;
  return [
    { name: 'Signed commits', source: 'rule', state: 'failed', url: null, output, cause: 'rule' },
  ];
}

async function checksOn(api: Api, ref: string, describe: (run: Run) => Promise<string>) {
  const [runs, statuses] = await Promise.all([
    api
      .list('/commits/{ref}/check-runs', Run, { ref, filter: 'latest' }, 'check_runs')
      .catch((error: unknown) => {
        const isBarred = refusedWith(error, 403) && /not accessible/i.test(error.reason);
        throw isBarred ? setupFailure(NO_CHECK_RUNS) : error;
      }),
    // Its summary says `pending` where there are no statuses at all, so only the items count.
    api.list('/commits/{ref}/status', Status, { ref }, 'statuses'),
  ]);

  // `latest` holds within one suite. A workflow that starts again cancels its run in the earlier one.
  const isSuperseded = ({ id, name, conclusion }: Run) =>
    conclusion === 'cancelled' && runs.some((other) => other.name === name && other.id > id);

  const fromRuns = runs
    .filter((run) => !isSuperseded(run))
    .map(async (run): Promise<Check> => {
      const passed = PASSING.includes(run.conclusion ?? '');
      // A run that waits for a person's leave to start has not failed.
      const pending = run.status !== 'completed' || run.conclusion === 'action_required';
      const state = pending ? 'pending' : passed ? 'passed' : 'failed';
      const output = state === 'failed' ? await describe(run) : null;
      const isCancelled = ['cancelled', 'stale'].includes(run.conclusion ?? '');
      const check: Check = { name: run.name, source: 'run', state, url: run.html_url, output };
      return isCancelled ? { ...check, cause: 'cancelled' } : check;
    });
  return [...(await Promise.all(fromRuns)), ...statuses.map(checkOf)];
}

function checkOf({ context, state, description, target_url }: z.infer<typeof Status>): Check {
  const check = { name: context, source: 'status', url: target_url } as const;
  if (state === 'success') return { ...check, state: 'passed', output: null };
  if (state !== 'pending') return { ...check, state: 'failed', output: description };
  // CLA Assistant leaves its status pending for as long as nobody signs.
  if (/\bnot signed\b/i.test(description))
    return { ...check, state: 'failed', output: description, cause: 'rule' };
  return { ...check, state: 'pending', output: null };
}

async function outputOf(api: Api, { id, app, output, conclusion }: Run, logs: Logs) {
  const annotations =
    output.annotations_count > 0
      ? await api.get('/check-runs/{id}/annotations', z.array(Annotation), { id, per_page: 50 })
      : [];
  const parts = [
    [output.title, output.summary, output.text].filter(Boolean).join('\n'),
    annotations.map((each) => `${each.path}:${each.start_line}: ${each.message}`).join('\n'),
  ].map((part) => clip(part, OUTPUT_LIMIT));
  if (app?.slug === 'github-actions') parts.push(await logOf(api, id, logs));
  return parts.filter(Boolean).join('\n\n') || `It ended as ${conclusion}.`;
}

/** Actions puts what a job printed only in its log, which may have expired or be barred to Bloom. */
async function logOf(api: Api, id: number, logs: Logs) {
  let end = logs.get(id);
  if (end === undefined) {
    const log =
      (await unless([403, 404, 410], api.get('/actions/jobs/{id}/logs', Text, { id }))) ?? '';
    // Clean-up steps follow the error.
    const error = log.lastIndexOf('##[error]');
    const stop = error < 0 ? log.length : `${log}\n`.indexOf('\n', error);
    const printed = stripVTControlCharacters(log.slice(0, stop)).replace(
      /^\ufeff?\d{4}-\S+Z /gm,
      '',
    );
    end = excerptOf(printed, OUTPUT_LIMIT);
    logs.set(id, end);
  }
  return end;
}
