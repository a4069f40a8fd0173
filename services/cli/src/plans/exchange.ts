import { existsSync } from 'node:fs';
import { hasEnded, type ProjectView, type TaskView } from '@bloom/contracts';
import {
  baselineOf,
  compare,
  type Comparison,
  hasEdits,
  isFinished,
  namedAgent,
  type PlanFile,
  progressSince,
  writeBack,
} from '@bloom/plan-file';
import { type Config, replaceFile } from '@bloom/settings';
import type { Client } from '../client/index.ts';
import { CliError, UsageError } from '../terminal/index.ts';
import { asWarning } from '../terminal/output.ts';
import { fingerprint, guidanceOnDisk } from './fingerprint.ts';
import { mayWorkInFolder, staysInFolder } from './folder-tasks.ts';
import { recall, remember } from './memory.ts';
import { shown } from './place.ts';
import { readValidPlan, surroundingsOf } from './reading.ts';
import { projectFor, setUpProject } from './set-up.ts';
import type { Synced } from './sync.ts';
import { copyUncommitted } from './uncommitted.ts';

export interface ExchangeOptions {
  /** Where `bloom run` is. Unset for every other command, which starts no work. */
  run?: 'starting' | 'going';
  /** Reads the config files anew. Only a run that starts also takes its shell's variables. */
  renew?: boolean;
  yes?: boolean;
}

/** How often a save may get in the way of one write-back. */
const MAX_ROUNDS = 10;

/** Sends the file's edits to the log, then writes the log's progress to the file. */
export async function exchange(
  client: Client,
  planFile: string,
  found: ProjectView | undefined,
  { run, yes, ...options }: ExchangeOptions,
): Promise<Synced> {
  const warn = (text: string) => client.notify(asWarning(text));

  for (let round = 0; round < MAX_ROUNDS; round++) {
    if (!existsSync(planFile)) throw new UsageError(`${shown(planFile)} is gone.`);
    const guidance = guidanceOnDisk(planFile);
    const read = readValidPlan(planFile, await surroundingsOf(planFile));
    const { config } = read.around;
    const project = found
      ? await client.call('getProject', { id: found.id })
      : await projectFor(client, planFile, config);
    const { id } = project;
    let tasks = await client.all('listTasks', { id });
    const isStarting = run === 'starting' && round === 0;
    const { plan, around, warnings } = staysInFolder(read.plan, read.around, tasks, {
      isStarting,
      yes,
    })
      ? readValidPlan(planFile, { ...read.around, ownRepo: undefined })
      : read;
    const comparison = compare(plan.tasks, recall(planFile, project).baseline, tasks);
    const { edits, baseline } = comparison;

    const needs = isStarting ? checkNeeds(plan, comparison, tasks, config) : undefined;
    if (isStarting) warnings.forEach(warn);
    const repos = plan.repos.map(({ source }) => source);
    const renew = isStarting ? 'all' : options.renew ? 'files' : undefined;
    const wanted = { config, repos, git: plan.settings, renew, needs, yes } as const;
    (await setUpProject(client, project, planFile, wanted)).forEach(warn);

    const startsWork = isStarting || edits.tasks.length + edits.statuses.length > 0;
    if (startsWork && !read.around.ownRepo && plan.tasks.some(mayWorkInFolder)) {
      const notice = await copyUncommitted(planFile, around);
      if (notice) warn(notice);
    }
    if (hasEdits(edits)) {
      // A finished project is not paused, so what is added to it would start unannounced.
      const addsWork = edits.tasks.length + edits.statuses.length > 0;
      if (hasEnded(project.status) && addsWork && run !== 'going')
        await client.call('pause', { id });
      await client.call('editPlan', { id, body: edits });
      tasks = await client.all('listTasks', { id });
    }
    describeSurprises(comparison, tasks).forEach(warn);
    remember(planFile, project, { baseline, fingerprint: fingerprint(plan.yaml.text, guidance) });

    const progress = progressSince(baseline, tasks);
    if (progress.length > 0) {
      const written = writeBack(plan, progress, around);
      if (!written) throw cannotWrite(planFile);
      const how = { expected: plan.yaml.text, keepInode: tasks.some(mayWorkInFolder) };
      if (!replaceFile(planFile, written.yaml.text, how)) continue;
      remember(planFile, project, {
        baseline: baselineOf(written.tasks, baseline),
        fingerprint: fingerprint(written.yaml.text, guidance),
      });
    }
    return { project: await client.call('getProject', { id }), tasks };
  }
  throw new CliError(`${shown(planFile)} keeps changing. Stop what is writing to it.`);
}

const cannotWrite = (planFile: string) =>
  new CliError(
    `Bloom cannot write progress to ${shown(planFile)} without changing what it says, so \`bloom list\` is ahead of it. Keep the file under its limits, and give each task a mapping of its own.`,
  );

/** The agents that the work left needs. Refuses a run that would stop at a missing repo. */
function checkNeeds(plan: PlanFile, { edits }: Comparison, log: TaskView[], config: Config) {
  const statuses = new Map(log.map(({ id, status }) => [id, status]));
  for (const { task, to } of edits.statuses) statuses.set(task, to);
  const left = plan.tasks
    .map(({ spec }) => spec)
    .filter(({ id, doneBy }) => doneBy === 'agent' && !isFinished(statuses.get(id) ?? 'todo'));
  const absent = plan.repos.flatMap(({ source, missing }) =>
    missing && left.some(({ repo }) => repo === source.name)
      ? `${missing.message} ${missing.hint}`
      : [],
  );
  if (absent.length > 0) throw new CliError(absent.join('\n'));
  // Only Bloom knows the default agent, since `bloom config set` may have changed it.
  const named = left.map((spec) => namedAgent(spec, config.settings));
  return {
    needs: [...new Set(named.filter((name) => name !== undefined))],
    needsDefaultAgent: named.includes(undefined),
  };
}

/** Whatever the file will say next that its writer would not expect. */
function describeSurprises({ edits, overruled }: Comparison, log: TaskView[]): string[] {
  const now = new Map(log.map(({ id, status }) => [id, status]));
  const refused = edits.statuses
    .filter(({ task, from }) => now.get(task) === from)
    .map(({ task, to }) => ({ task, file: to, log: now.get(task) }));
  return [
    ...[...overruled, ...refused].map(
      ({ task, file, log }) =>
        `The file has ${task} as ${file}, but it is ${log}, and that stands. \`bloom reset\`, \`done\`, \`block\` and \`cancel\` change it.`,
    ),
    ...edits.removed.map(
      (task) => `${task} has left the file, so it is cancelled. Its branch is kept.`,
    ),
  ];
}
