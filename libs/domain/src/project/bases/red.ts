import { BASE_FIX, type Remedy, type SettingChange, slug, TaskSpec } from '@bloom/contracts';
import { pendingJobs, sure } from '../../kernel/jobs.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { bullets, code, codeBlock, paragraphs, some } from '../../kernel/wording.ts';
import { ownersOwn } from '../access.ts';
import { isOperators } from '../budget/rules.ts';
import { type Branch, isBranch, offeredChanges } from '../delivery/state.ts';
import { ask, askOnce, isAsking } from '../questions/asking.ts';
import type { Reading } from '../questions/reading.ts';
import { changeSettings } from '../settings/configuring.ts';
import { mainTarget, type ProjectRecorder, type ProjectState, repoOf } from '../state.ts';
import { engineerOf } from '../tasks/engineer.ts';
import { routeOf } from '../tasks/route.ts';
import { allTasks, isOver, type Task, unusedTaskId } from '../tasks/state.ts';
import { describeRedBase, describeRemedy } from './describe.ts';
import { baseOf, doubtBase, fixOf, preflight } from './preflight.ts';
import { findBase } from './state.ts';
import { isUpToDate } from './upstream.ts';

// A red base fails `setup` or `verify` without any task's work. A person says what happens next.

const STEPS = ['setup', 'verify'] as const;
type Step = (typeof STEPS)[number];

const tasksOn = (state: ProjectState, at: Branch) =>
  allTasks(state).filter(
    (task) => !isOver(task) && routeOf(state, task) && isBranch(at)(baseOf(state, task)),
  );

const parkedOn = (state: ProjectState, at: Branch) =>
  tasksOn(state, at).filter(
    ({ phase, progress }) => phase === 'active' && progress.parked !== undefined,
  );

/** Whether an agent may be paid to build on a task's base. If not, whatever settles that is under way. */
export function isBaseReady(recorder: ProjectRecorder, task: Task): boolean {
  const at = baseOf(recorder.state, task);
  if (!isUpToDate(recorder, at)) return false;
  const outcome = preflight(recorder, at);
  if (outcome !== 'failed') return outcome !== undefined;
  const fix = fixOf(recorder.state, at);
  if (fix) return fix.spec.id === task.spec.id;
  if (findBase(recorder.state, at).accepted) return true;
  askAboutRedBase(recorder, at);
  return false;
}

/** Where a person has said to go on, they are asked again only when no work is left that might mend it. */
export function askAboutParkedWork(recorder: ProjectRecorder): void {
  const { state } = recorder;
  for (const base of state.paused ? [] : state.bases) {
    if (base.verification?.outcome !== 'failed' || fixOf(state, base)) continue;
    const busy =
      pendingJobs(state).some(({ purpose }) => ['task', 'base'].includes(purpose.kind)) ||
      offeredChanges(state).some(({ change }) => change.task);
    if (parkedOn(state, base).length > 0 && !(base.accepted && busy))
      askAboutRedBase(recorder, base);
  }
}

function remedyOf(state: ProjectState, at: Branch): Remedy | undefined {
  const remedy = findBase(state, at).verification?.cause?.remedy;
  return remedy?.grants && !isOperators(state) ? undefined : remedy;
}

function askAboutRedBase(recorder: ProjectRecorder, { repo, branch }: Branch): void {
  const { state } = recorder;
  const at = { repo, branch };
  if (STEPS.some((step) => isAsking(state, { kind: 'base_command', ...at, step }))) return;
  const { verification, accepted } = findBase(state, at);
  const remedy = remedyOf(state, at);
  const parked = parkedOn(state, at).map(({ spec }) => spec.id);
  askOnce(recorder, {
    type: 'choice',
    choices: [
      ...(remedy ? ['apply'] : []),
      ...['retry', 'change setup', 'change verify', 'fix'],
      ...(accepted ? [] : ['go on']),
    ],
    purpose: { kind: 'red_base', ...at },
    text: paragraphs(
      describeRedBase(branch, repo, sure(verification, 'verification')),
      parked.length > 0 && `Waiting to land: ${some(parked)}.`,
      bullets([
        ...(remedy ? [`"apply" to ${describeRemedy(remedy)}, and try again`] : []),
        '"retry" once you have mended it',
        '"change setup: COMMAND" or "change verify: COMMAND" to use another',
        '"fix" to have an agent mend it first',
        ...(accepted ? [] : ['"go on" to start the tasks anyway; nothing lands until it passes']),
      ]),
    ),
  });
}

export function answerRedBase(
  recorder: ProjectRecorder,
  at: Branch,
  answer: Reading,
  by: string,
): Verdict {
  const { choice, detail } = answer;
  const { repo, branch } = at;
  if (choice === 'go on') return recorder.emit('RedBaseAccepted', { repo, branch });
  if (choice === 'fix') return requestFix(recorder, at, detail);
  if (choice === 'retry') return doubtBase(recorder, at);
  if (by !== recorder.state.owner) return ownersOwn();
  if (choice === 'apply') return applyRemedy(recorder, at, remedyOf(recorder.state, at) ?? {});

  const step = choice === 'change setup' ? 'setup' : 'verify';
  if (detail) return answerCommand(recorder, { ...at, step }, detail, by);
  const now = repoOf(recorder.state, repo)?.[step];
  const text = paragraphs(
    `What is the ${step} command of ${code(repo)} to be?`,
    now && `It is now ${code(now)}.`,
  );
  ask(recorder, { type: 'open', text, purpose: { kind: 'base_command', repo, branch, step } });
}

export function answerCommand(
  recorder: ProjectRecorder,
  { step, ...at }: Branch & { step: Step },
  text: string,
  by: string,
): Verdict {
  if (by !== recorder.state.owner) return ownersOwn();
  // People put a command in backticks. Left there, the shell would run its output.
  const command = text
    .trim()
    .replace(/^(`+)([^`]*)\1$/, '$2')
    .trim();
  return command
    ? applyRemedy(recorder, at, { [step]: command })
    : refuse('invalid', 'Give a command.');
}

function applyRemedy(recorder: ProjectRecorder, at: Branch, remedy: Remedy): Verdict {
  const had = repoOf(recorder.state, at.repo)?.grants;
  const changes: SettingChange[] = [
    ...STEPS.flatMap((step) =>
      remedy[step] ? { path: ['repos', at.repo, step], value: remedy[step] } : [],
    ),
    ...(['env', 'read', 'write'] as const).flatMap((kind) => {
      const value = [...new Set([...(had?.[kind] ?? []), ...(remedy.grants?.[kind] ?? [])])];
      return remedy.grants ? { path: ['repos', at.repo, 'grants', kind], value } : [];
    }),
  ];
  return changeSettings(recorder, changes) ?? doubtBase(recorder, at);
}

function requestFix(recorder: ProjectRecorder, at: Branch, advice: string): void {
  const { state } = recorder;
  const { branch } = at;
  const repo = sure(repoOf(state, at.repo), 'repo');
  const { verification } = findBase(state, at);
  // The default agent may be one that no task uses, and that this machine lacks.
  const waiting = tasksOn(state, at).find((task) => engineerOf(state, task)?.program);
  const step = verification?.cause?.step ?? 'verify';
  const spec = TaskSpec.parse({
    id: unusedTaskId(state, `fix-${slug(branch)}`),
    title: `Make ${step} pass on ${branch}`,
    kind: BASE_FIX,
    instructions: paragraphs(
      `${code(branch)} fails ${step} as it stands, and other tasks wait for that to be mended. Mend the cause, and nothing else. Do not skip, delete or weaken a test to make it pass. If the cause lies in the machine, say so with \`bloom block\`.`,
      advice && `The owner says: ${advice}`,
      verification && codeBlock(verification.output),
    ),
    acceptanceCriteria: [
      'The cause of the failure is mended, and no test is skipped, deleted or weakened for that.',
    ],
    repo: repo.name,
    base: waiting?.spec.base,
    mergeInto: branch === mainTarget(repo) ? undefined : branch,
    agent: waiting && engineerOf(state, waiting)?.name,
  });
  recorder.emit('TasksPlanned', { tasks: [spec] });
  recorder.emit('BaseFixRequested', { repo: at.repo, branch, task: spec.id });
}
