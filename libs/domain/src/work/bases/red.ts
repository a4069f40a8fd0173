import { BASE_FIX, type Remedy, type SettingChange, slug, TaskSpec } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import { pendingJobs } from '../../kernel/jobs.ts';
import type { Answer, Next, Process } from '../../kernel/process.ts';
import { type Recorder, refuse, sure, type Verdict } from '../../kernel/recorder.ts';
import { bullets, code, codeBlock, paragraphs, some } from '../../kernel/wording.ts';
import { isOperators } from '../../records/project/members.ts';
import { type Branch, isBranch, mainTarget, repoOf } from '../../records/project/state.ts';
import { ask, awaitingAnswer, questionFor } from '../../records/questions/questions.ts';
import { offeredChanges } from '../delivery/state.ts';
import { changeSettings } from '../settings/configuring.ts';
import { giveUp, sendBack } from '../tasks/endings.ts';
import { engineerOf } from '../tasks/engineer.ts';
import { hostsQuestion } from '../tasks/hosts.ts';
import { routeOf } from '../tasks/route.ts';
import { openTasks, type Task, taskOf, unusedTaskId } from '../tasks/state.ts';
import { describeRedBase, describeRemedy } from './describe.ts';
import {
  baseOf,
  bringUpToDate,
  fixOf,
  preflightOf,
  recheckBase,
  runPreflight,
} from './preflight.ts';
import { type Base, findBase, type WithBases } from './state.ts';

// A red base fails `setup` or `verify` without any task's work. A person says what happens next.

const STEPS = ['setup', 'verify'] as const;
type Step = (typeof STEPS)[number];

export const redBases = {
  late: true,
  items: (state) => state.bases,
  /** Where a person has said to go on, they are asked again only when no work is left that might mend it. */
  next(state, base) {
    if (state.paused || base.verification?.outcome !== 'failed' || fixOf(state, base)) return;
    const busy =
      pendingJobs(state).some(({ purpose }) => ['task', 'base'].includes(purpose.kind)) ||
      offeredChanges(state).some(({ change }) => change.task);
    if (parkedOn(state, base).length > 0 && !(base.accepted && busy))
      return askAboutRedBase(state, base);
  },
  answers: {
    red_base(recorder, at, answer) {
      const { choice, detail } = answer;
      const { repo, branch } = at;
      if (choice === 'go on') return recorder.emit('RedBaseAccepted', { repo, branch });
      if (choice === 'fix') return requestFix(recorder, at, detail);
      if (choice === 'retry') return recheckBase(recorder, at);
      if (choice === 'apply') return applyRemedy(recorder, at, remedyOf(recorder.state, at) ?? {});

      const step = choice === 'change setup' ? 'setup' : 'verify';
      if (detail) return answerCommand(recorder, { ...at, step }, answer);
      const now = repoOf(recorder.state, repo)?.[step];
      const text = paragraphs(
        `What is the ${step} command of ${code(repo)} to be?`,
        now && `It is now ${code(now)}.`,
      );
      ask(recorder, { type: 'open', text, purpose: { kind: 'base_command', repo, branch, step } });
    },
    base_command: answerCommand,
  },
} satisfies Process<WithBases, Base>;

const tasksOn = (state: WithBases, at: Branch) =>
  openTasks(state).filter((task) => routeOf(state, task) && isBranch(at)(baseOf(state, task)));

const parkedOn = (state: WithBases, at: Branch) =>
  tasksOn(state, at).filter(
    ({ phase, progress }) => phase === 'active' && progress.parked !== undefined,
  );

/** What must happen before an agent is paid to build on a task's base. */
export function prepareBase(state: WithBases, task: Task): Next<WithBases> {
  const at = baseOf(state, task);
  const first = bringUpToDate(state, at) ?? runPreflight(state, at);
  if (first || preflightOf(state, at) !== 'failed') return first;
  const fix = fixOf(state, at)?.spec.id;
  if (fix === task.spec.id) return;
  if (fix) return { wait: `Waiting for ${fix} to make ${code(at.branch)} pass.` };
  return findBase(state, at).accepted ? undefined : askAboutRedBase(state, at);
}

function remedyOf(state: WithBases, at: Branch): Remedy | undefined {
  const remedy = findBase(state, at).verification?.cause?.remedy;
  return remedy?.grants && !isOperators(state) ? undefined : remedy;
}

function askAboutRedBase(state: WithBases, { repo, branch }: Branch): Next<WithBases> {
  const at = { repo, branch };
  const [asked] = STEPS.flatMap(
    (step) => questionFor(state, { kind: 'base_command', ...at, step }) ?? [],
  );
  if (asked) return { wait: awaitingAnswer(asked) };
  const { verification, accepted } = findBase(state, at);
  const remedy = remedyOf(state, at);
  const parked = parkedOn(state, at).map(({ spec }) => spec.id);
  const failure = describeRedBase(branch, repo, sure(verification, 'verification'));
  const hosts = remedy?.grants?.network ?? [];
  const aboutHosts = hostsQuestion(state, { hosts, wantedBy: 'preflight', ...at }, failure);
  if (aboutHosts) return { ask: aboutHosts };
  const choices = [
    ...(remedy ? ['apply'] : []),
    ...['retry', 'change setup', 'change verify', 'fix'],
    ...(accepted ? [] : ['go on']),
  ];
  const text = paragraphs(
    failure,
    parked.length > 0 && `Waiting to land: ${some(parked)}.`,
    bullets([
      ...(remedy ? [`"apply" to ${describeRemedy(remedy)}, and try again`] : []),
      '"retry" once you have mended it',
      '"change setup: COMMAND" or "change verify: COMMAND" to use another',
      '"fix" to have an agent mend it first',
      ...(accepted ? [] : ['"go on" to start the tasks anyway; nothing lands until it passes']),
    ]),
  );
  return { ask: { type: 'choice', choices, text, purpose: { kind: 'red_base', ...at } } };
}

function answerCommand(
  recorder: Recorder<WithBases>,
  { step, ...at }: Branch & { step: Step },
  { detail: text }: Answer,
): Verdict {
  // People put a command in backticks. Left there, the shell would run its output.
  const typed = text.trim();
  const command = typed.replace(/^(`+)([^`]*)\1$/, '$2').trim();
  if (!command) return refuse('invalid', 'Give a command.');
  return applyRemedy(recorder, at, { [step]: command });
}

function applyRemedy(recorder: Recorder<WithBases>, at: Branch, remedy: Remedy): Verdict {
  const had = repoOf(recorder.state, at.repo)?.grants;
  const changes: SettingChange[] = [
    ...STEPS.flatMap((step) =>
      remedy[step] ? { path: ['repos', at.repo, step], value: remedy[step] } : [],
    ),
    ...(['env', 'read', 'write', 'network'] as const).flatMap((kind) => {
      const value = [...new Set([...(had?.[kind] ?? []), ...(remedy.grants?.[kind] ?? [])])];
      return remedy.grants?.[kind] ? { path: ['repos', at.repo, 'grants', kind], value } : [];
    }),
  ];
  return changeSettings(recorder, changes) ?? recheckBase(recorder, at);
}

function requestFix(recorder: Recorder<WithBases>, at: Branch, advice: string): void {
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

interface FailedCheck {
  evidence: string;
  /** The base fails too, when it is run afresh. */
  baseRed: boolean;
  timedOut?: boolean;
  /** The target's head, where the work failed together with it. */
  mergeIn?: string;
}

/** Work has failed `verify`. It goes back to its agent only if the fault can be the work's. */
export function takeFailedCheck(
  recorder: Recorder<WithBases>,
  id: string,
  failed: FailedCheck,
): void {
  const { evidence, baseRed, timedOut, mergeIn } = failed;
  const task = taskOf(recorder.state, id);
  if (baseRed && task.spec.kind !== BASE_FIX) {
    recorder.emit('WorkParked', { task: id, evidence });
    return recheckBase(recorder, baseOf(recorder.state, task));
  }
  // Each wait is as long as the limit, so the agent gets one chance.
  if (timedOut && task.timedOut) {
    const why =
      'verify has run past its time limit twice. If it is only slow, raise `verify_timeout_minutes` with `bloom config set`.';
    return giveUp(recorder, id, why, { evidence: evidenceBlock(evidence) });
  }
  const feedback = { reason: 'verify_failed', text: evidence } as const;
  sendBack(recorder, id, feedback, 'attempt', { mergeIn, timedOut });
}
