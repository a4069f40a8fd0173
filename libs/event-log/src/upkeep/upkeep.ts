import { setTimeout as delay } from 'node:timers/promises';
import type { Environment } from '@bloom/settings';
import type { EventLog } from '../connection.ts';
import { send } from '../inbox/send.ts';
import { firstFrom, purgeBelow } from '../log/purge.ts';
import type { Running } from '../service.ts';
import { subjects } from '../topology.ts';
import { trim } from '../trimming.ts';
import { dropLettersBefore } from './letters.ts';
import { SILENT_ROUNDS, StrandedJobs } from './stranded-jobs.ts';

const DAY_MS = 24 * 3600_000;
const ROUND_MS = { least: 250, most: 5 * 60_000 };
/** Asking loads every project there is, so it is done seldom. */
const WORKTREE_ROUND_MS = DAY_MS / 4;

export type Terms = Pick<Environment, Extract<keyof Environment, `BLOOM_${string}_DAYS`>>;

const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS);

async function expireTranscripts(log: EventLog, days: number): Promise<void> {
  const end = await firstFrom(log, 'TRANSCRIPT', subjects.transcripts('*'), daysAgo(days));
  await purgeBelow(log, 'TRANSCRIPT', undefined, end);
}

/** Archived projects too, whose clocks stand still. Replicas send the same keys. */
async function expireWorkspaces(log: EventLog, days: number, round: number): Promise<void> {
  const filter = subjects.log('project.*');
  const { state } = await log.manager.streams.info('LOG', { subjects_filter: filter });
  for (const subject of Object.keys(state.subjects ?? {})) {
    await send(log, {
      key: `expire-workspaces-${days}-${round}`,
      aggregate: subject.slice(subjects.log('').length),
      actor: { kind: 'service', id: 'upkeep' },
      command: { type: 'ExpireWorkspaces', data: { days } },
    });
  }
}

/** Removes what has outlived its term: at once, since that may be what makes room, and then in rounds. */
export function runUpkeep(log: EventLog, terms: Terms): Running {
  const {
    BLOOM_TRANSCRIPT_DAYS: transcripts,
    BLOOM_DEAD_LETTER_DAYS: letters,
    BLOOM_WORKTREE_DAYS: worktrees,
    BLOOM_UNCLAIMED_JOB_DAYS: jobs,
  } = terms;
  const shortest = Math.min(
    ...[transcripts, letters, worktrees, jobs].flatMap((days) => days ?? []),
  );
  const shareOf = (days: number) => Math.max((days * DAY_MS) / SILENT_ROUNDS, ROUND_MS.least);
  const stranded = new StrandedJobs(log);
  let asked: number | undefined;

  const chores = {
    'expire transcripts': () => transcripts && expireTranscripts(log, transcripts),
    'expire dead letters': () => letters && dropLettersBefore(log, daysAgo(letters)),
    'clear stranded jobs': () => stranded.sweep(daysAgo(jobs)),
    'trim INBOX': () => trim(log, 'INBOX'),
    'trim JOBS': () => trim(log, 'JOBS'),
    async 'expire workspaces'() {
      if (!worktrees) return;
      const round = Math.floor(Date.now() / Math.min(shareOf(worktrees), WORKTREE_ROUND_MS));
      if (round !== asked) await expireWorkspaces(log, worktrees, round);
      asked = round;
    },
  };

  const stopping = new AbortController();
  const { signal } = stopping;
  async function keepUp(): Promise<void> {
    for (;;) {
      for (const [name, chore] of Object.entries(chores)) {
        if (signal.aborted) return;
        try {
          await chore();
        } catch (err) {
          if (!signal.aborted)
            log.logger.warn({ err }, `Could not ${name}; the next round tries again`);
        }
      }
      const restMs = Math.min(shareOf(shortest), ROUND_MS.most);
      await delay(restMs, undefined, { signal }).catch(() => undefined);
    }
  }
  void keepUp();
  // Any chore can be cut short and done again, so a stop waits for none.
  return { stop: () => Promise.resolve(stopping.abort()) };
}
