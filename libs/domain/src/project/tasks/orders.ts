import type { JobInput, JobOrder, JobType, MergeIn } from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { deliverableOf } from '../design/deliverables.ts';
import { studiesOrder } from '../design/designer.ts';
import { publishOrder } from '../github/pulls.ts';
import { openPull } from '../github/state.ts';
import type { ProjectState } from '../state.ts';
import { personAtWork } from '../workspaces/merging.ts';
import { briefOf, reviewedInput } from './briefs.ts';
import { editsForReviewer } from './edited-tests.ts';
import { engineerOf } from './engineer.ts';
import { type Route, routeOf } from './route.ts';
import { type Task, taskOf } from './state.ts';
import { hasChange, ignoredSource, isDeliverable, mustTellOfIgnored } from './steps.ts';

const PLAN_FILES = ['PRD.md', 'plan.md', 'CLAUDE.md', 'tasks.yaml', 'bloom.config.yaml'];

/** The input of a task's job, written from the state as it is when the job is published. */
export function taskOrder(state: ProjectState, id: string, type: JobType): JobOrder {
  const task = taskOf(state, id);
  if (type === 'RunTurn')
    return { type, host: task.workspace?.host, input: turnInput(state, task) };
  if (type === 'ReviewChange') return { type, input: reviewInput(state, task) };
  if (type === 'DrawStudies') return studiesOrder(state, task);
  if (type === 'PublishWork') return publishOrder(state, task);

  const route = sure(routeOf(state, task), `repo for ${id}`);
  const { repo, branch, base } = route;
  const [target] = route.targets;
  const host = task.workspace?.host ?? repo.host;
  switch (type) {
    case 'CutWorkspace':
      return { type, host, input: { id: route.workspace, repo, branch, target, base } };
    case 'RunSetup': {
      const workspace = sure(task.workspace, 'workspace');
      const timeoutMinutes = state.settings.verifyTimeoutMinutes;
      const command = repo.setup ?? '';
      return { type, host, input: { task: id, workspace, repo, command, timeoutMinutes } };
    }
    case 'ImportWork': {
      const [work, copied] = [task.turnWork ?? null, task.workspace?.copied ?? []];
      const withDocs = state.settings.specialists.length > 0;
      const onward = task.byHand && !work?.changed ? route.targets[1] : undefined;
      const input = { repo, branch, target, base, work, copied, withDocs, onward };
      return {
        type,
        host,
        input: { ...input, allowed: task.gate.allowed, approved: task.approvedWork },
      };
    }
    default: {
      const work = sure(task.work, 'work');
      const change = { kind: 'commit', commit: work.head, base: work.base, target } as const;
      // It was parked on a red base, which has been mended on the branch since.
      const onto = task.progress.editedTests && route.targets[work.carried ? 1 : 0];
      const subject = { ...change, withBaseTests: true, ...(onto && { onto }) };
      const checks = sure(route.checks, 'checks');
      const lookFor = mustTellOfIgnored(task) && ignoredSource(task);
      return {
        type: 'Verify',
        host,
        input: { task: id, repo, subject, checks, ...(lookFor && { lookFor }) },
      };
    }
  }
}

function turnInput(state: ProjectState, task: Task): JobInput<'RunTurn'> {
  const { settings, folder, planFile } = state;
  const engineer = task.byHand ? null : sure(engineerOf(state, task), 'engineer');
  const route = routeOf(state, task);
  const readOnly = [
    ...PLAN_FILES.map((name) => `${folder}/${name}`),
    ...(planFile ? [planFile] : []),
  ];
  return {
    attempt: task.attempts,
    agent: engineer && { name: engineer.name, program: sure(engineer.program, 'program') },
    place: route
      ? { kind: 'workspace', workspace: sure(task.workspace, 'workspace'), repo: route.repo }
      : { kind: 'folder', path: sure(folder, 'folder'), readOnly: [...new Set(readOnly)] },
    projectFolder: folder,
    mergeIn: route && !task.byHand ? mergeIns(state, task, route.targets) : [],
    ...(task.work?.unsafe && { refused: true }),
    person: personAtWork(state, task),
    brief: briefOf(state, task),
    permission: task.permission,
    timeoutMinutes: settings.taskTimeoutMinutes,
    stallMinutes: settings.stallMinutes,
  };
}

/**
 * What the workspace must hold: the work of the nearest dependencies in its repo, which holds that
 * of theirs. The walk goes on through tasks in other repos, and through those that landed nothing.
 */
function mergeIns(state: ProjectState, task: Task, targets: Route['targets']): MergeIn[] {
  const [target] = targets;
  // Rework must pass with whatever has landed since, which may also be what mends it.
  const isRework = task.feedback.some(({ reason }) => !['answer', 'setup_failed'].includes(reason));
  // In a person's workspace a merge moves their branch, so there it waits until it is needed.
  const refreshes = task.work && isRework && !personAtWork(state, task);
  const found: MergeIn[] = refreshes ? [{ name: target, revision: target }] : [];
  if (task.mergeIn) found.push({ name: 'the target branch', revision: task.mergeIn, on: targets });
  const pull = openPull(task);
  if (pull && pull.head !== pull.pushed)
    found.push({ name: 'the pull request', revision: pull.head });
  const reached = new Set(task.spec.dependsOn);
  for (const id of reached) {
    const dependency = taskOf(state, id);
    const { spec, progress } = dependency;
    const landed = spec.repo === task.spec.repo ? progress.landed[0] : undefined;
    const branch = spec.repo === task.spec.repo ? (spec.branch ?? spec.mergeInto) : undefined;
    const revision = landed ?? branch;
    const on = landed ? holdersOf(state, dependency) : undefined;
    if (revision) found.push({ name: id, revision, ...(on && { on }) });
    if (!landed) for (const next of spec.dependsOn) reached.add(next);
  }
  // A new branch starts from `base`; so does a task's own, when the base is not its target.
  const { base, branch } = task.spec;
  return base && !branch && base !== target ? [{ name: base, revision: base }, ...found] : found;
}

/** The branches that hold a task's landed work, unless a person has taken it off them. */
function holdersOf(state: ProjectState, task: Task): string[] | undefined {
  const route = routeOf(state, task);
  // What landed before the repo was connected may not be on GitHub yet.
  return route?.pulled && !task.github.pull ? undefined : route?.targets;
}

function reviewInput(state: ProjectState, task: Task): JobInput<'ReviewChange'> {
  if (isDeliverable(task)) {
    const shown = { deliverable: deliverableOf(task), claim: '', diff: null, verify: null };
    return { ...reviewedInput(state, task), ...shown, earlier: task.reviews };
  }
  const verify = routeOf(state, task)?.checks?.verify;
  const passed = verify && task.verification && task.verification.outcome !== 'failed';
  return {
    ...reviewedInput(state, task),
    claim: task.summary,
    diff: hasChange(task) ? (task.work?.diff ?? null) : null,
    verify: passed && hasChange(task) ? verify : null,
    failure: task.lastFailure,
    editedTests: editsForReviewer(state, task),
    earlier: task.reviews,
  };
}
