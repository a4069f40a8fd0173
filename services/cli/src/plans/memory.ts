import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type ProjectView, Remark, type Routes, token } from '@bloom/contracts';
import { Baseline } from '@bloom/plan-file';
import { homeLayout, readEnvironment, replaceFile } from '@bloom/settings';
import { lock } from 'proper-lockfile';
import { z } from 'zod';
import { CliError, EXIT } from '../terminal/errors.ts';

type SetUp = Omit<z.infer<Routes['configure']['body']>, 'needs' | 'needsDefaultAgent'>;

/** What the CLI remembers of a plan file. Losing it loses no work: the log then wins every status. */
const Memory = z.object({
  /** A project of the same id in another log, or in a new one, starts with no memory. */
  createdAt: z.string(),
  /** Of the plan file and CLAUDE.md, when the log last agreed with them. */
  fingerprint: z.string().default(''),
  baseline: Baseline.nullable().default(null),
  /** What was last sent, so that a task command's environment changes no running project. The server checks it. */
  setUp: z.custom<SetUp>().nullable().default(null),
  /** The root that `setUp` came from. */
  root: z.string().nullable().default(null),
  /** The branches that a run has named. */
  agreed: z.array(z.string()).default([]),
  /** By file name: a token for each line that a draft brought, and so that no person wrote. */
  drafted: z.record(z.string(), z.array(z.string())).default({}),
  conversations: z.record(z.string(), z.array(Remark)).default({}),
});
export type Memory = z.infer<typeof Memory>;

const fileFor = (planFile: string) =>
  join(homeLayout(readEnvironment().BLOOM_HOME).plans, `${token(planFile)}.json`);

function read(file: string): Memory {
  const text = readFileSync(file, 'utf8');
  try {
    return Memory.parse(JSON.parse(text));
  } catch (cause) {
    const message = `${file} is damaged. Delete it: no work is lost, and the log's statuses stand.`;
    throw new CliError(message, EXIT.failed, { cause });
  }
}

export function recall(planFile: string, { createdAt }: Pick<ProjectView, 'createdAt'>): Memory {
  const file = fileFor(planFile);
  const kept = existsSync(file) ? read(file) : null;
  return kept?.createdAt === createdAt ? kept : Memory.parse({ createdAt });
}

/** Call it inside `withLock`. */
export function remember(planFile: string, project: ProjectView, change: Partial<Memory>): void {
  replaceFile(fileFor(planFile), JSON.stringify({ ...recall(planFile, project), ...change }));
}

/** Commands on one plan file run one at a time. A killed one's lock lapses after `stale`. */
export async function withLock<T>(planFile: string, work: () => T | Promise<T>): Promise<T> {
  const file = fileFor(planFile);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const release = await lock(file, {
    realpath: false,
    stale: 10_000,
    retries: { retries: 3000, factor: 1, minTimeout: 40 },
    // After a laptop's sleep, say. Edits and write-back each check what they replace.
    onCompromised: () => {},
  });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}
