import { dirname } from 'node:path';
import { checkoutOf, ownRepo, readPlan, type Surroundings } from '@bloom/plan-file';
import {
  describeProblem,
  type FileProblem,
  isError,
  loadConfig,
  readEnvironment,
} from '@bloom/settings';
import { counted, UsageError } from '../terminal/index.ts';
import { shown } from './place.ts';

/** The root is the one that the file lies in, wherever the command is run. */
export async function surroundingsOf(planFile: string, { systemTimezone = true } = {}) {
  const folder = dirname(planFile);
  const config = loadConfig({ cwd: folder, env: readEnvironment(), systemTimezone });
  const checkout = await checkoutOf(folder);
  const own = checkout ? await ownRepo(checkout, config) : undefined;
  const around = { folder, config, ownRepo: own } satisfies Surroundings;
  return { ...around, checkout };
}

export const describeProblems = (problems: FileProblem[]) =>
  problems.map((problem) => describeProblem({ ...problem, file: shown(problem.file) }));

export function mistakesIn(planFile: string, problems: FileProblem[]): UsageError {
  const summary = `${shown(planFile)} has ${counted(problems.filter(isError).length, 'error')}:`;
  return new UsageError([summary, ...describeProblems(problems)].join('\n'));
}

export type Around = Awaited<ReturnType<typeof surroundingsOf>>;

export function readValidPlan(planFile: string, around: Around) {
  const { plan, problems } = readPlan(planFile, around);
  if (!plan) throw mistakesIn(planFile, problems);
  return { plan, around, warnings: [...around.config.warnings, ...describeProblems(problems)] };
}
