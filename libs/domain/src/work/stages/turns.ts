import type { JobInput, MergeIn, TurnResult } from '@bloom/contracts';
import type { Answer, QuestionPurposeOf } from '../../kernel/process.ts';
import { type Recorder, sure, type Verdict } from '../../kernel/recorder.ts';
import { codeBlock, paragraphs } from '../../kernel/wording.ts';
import { ownersOwn } from '../../records/project/members.ts';
import { ask, questionHolding } from '../../records/questions/questions.ts';
import type { Work } from '../history/state.ts';
import { engineerOf } from '../tasks/engineer.ts';
import { giveUp, sendBack } from '../tasks/escalation.ts';
import { type Route, routeOf } from '../tasks/route.ts';
import {
  mayChangeNothing,
  mustTellOfIgnored,
  openPull,
  type Task,
  taskOf,
} from '../tasks/state.ts';
import { askAboutChange, personAtWork, reworkSettings } from '../workspaces/merging.ts';
import { turnSettings } from '../workspaces/steps.ts';
import { briefOf, type TaskContext } from './stage.ts';
import { tellOfIgnored } from './verifying.ts';

const PLAN_FILES = ['PRD.md', 'plan.md', 'CLAUDE.md', 'tasks.yaml', 'bloom.config.yaml'];

export function turnInput(state: Work, task: Task, context: TaskContext): JobInput<'RunTurn'> {
  const { folder, planFile } = state;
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
    ...turnSettings(state),
    mergeIn: route && !task.byHand ? mergeIns(state, task, route.targets) : [],
    ...(task.work?.unsafe && { refused: true }),
    person: personAtWork(state, task),
    brief: briefOf(state, task, context),
    permission: task.permission,
  };
}

/**
 * What the workspace must hold: the work of the nearest dependencies in its repo, which holds that
 * of theirs. The walk goes on through tasks in other repos, and through those that landed nothing.
 */
function mergeIns(state: Work, task: Task, targets: Route['targets']): MergeIn[] {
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
function holdersOf(state: Work, task: Task): string[] | undefined {
  const route = routeOf(state, task);
  // What landed before the repo was connected may not be on its forge yet.
  return route?.pulled && !task.pull ? undefined : route?.targets;
}

export function takeTurn(recorder: Recorder<Work>, id: string, result: TurnResult): void {
  const { outcome, permission } = result;
  const { resumed } = taskOf(recorder.state, id);
  const work = result.work && resumed ? { ...result.work, changed: true } : result.work;
  recorder.emit('TurnEnded', { task: id, ...result, work });
  const { state } = recorder;
  const task = taskOf(state, id);
  if (task.phase !== 'active') return;

  if (outcome === 'needs_permission' && permission) {
    const why = reworkSettings(state, task) ? 'to rework' : 'beyond its sandbox, for';
    const wants = `${task.agent} wants to use ${permission.tool} ${why} ${id}:`;
    const text = paragraphs(wants, codeBlock(permission.description), 'Allow it?');
    const purpose = { kind: 'permission', task: id, permission } as const;
    return ask(recorder, { type: 'permission', task: id, text, purpose });
  }
  if (outcome !== 'finished') {
    // One that stopped to ask has left its work half done, which the repo's hooks may well refuse.
    const spends = questionHolding(state, id) ? 'nothing' : 'attempt';
    return sendBack(recorder, id, { reason: 'failed', text: result.summary }, spends);
  }
  if (work?.obstacle) return giveUp(recorder, id, work.obstacle);
  if (task.byHand && work?.unapproved) return askAboutChange(recorder, task, work.unapproved);
  if (task.byHand) return recorder.emit('WorkHandedIn', { task: id });
  // It asked something and has not had the answer, so it has another turn when it can.
  if (task.answerUnread || questionHolding(state, id)) return;

  const [step, nextStep] = task.spec.steps.slice(task.stepsFinished);
  if (step && nextStep) return recorder.emit('StepFinished', { task: id, step: step.id });

  const unchanged = work && ((!work.changed && !openPull(task)) || work.head === task.refusedHead);
  // All that it did may lie in ignored files, or in a submodule, which the gate then speaks of.
  if (unchanged && mustTellOfIgnored(task)) return tellOfIgnored(recorder, task);
  if (unchanged && !work.inSubmodules && !mayChangeNothing(state, task)) {
    const text = work.changed
      ? 'The turn ended with no change to the work that was sent back.'
      : 'The turn ended with nothing changed in the repo, so the task is not done.';
    return sendBack(recorder, id, { reason: 'no_change', text }, 'attempt');
  }
  if (work?.unapproved) return askAboutChange(recorder, task, work.unapproved);
  recorder.emit('WorkHandedIn', { task: id });
}

export function answerTaskPermission(
  recorder: Recorder<Work>,
  { task, permission }: QuestionPurposeOf<'permission'>,
  { choice, detail, by }: Answer,
): Verdict {
  const isSessions = reworkSettings(recorder.state, taskOf(recorder.state, task));
  if (isSessions && by !== recorder.state.owner) return ownersOwn();
  recorder.emit('PermissionAnswered', { task, permission, allowed: choice === 'allow' });
  if (detail) recorder.emit('AgentAnswered', { task, text: detail });
}
