import { type JobType, modelFor } from '@bloom/contracts';
import { failuresOf, jobFor, type PendingJob } from '../../kernel/jobs.ts';
import { clockTime, code, count, oneLine, shorten, some } from '../../kernel/wording.ts';
import { baseOf, fixOf } from '../bases/preflight.ts';
import { decisionInDoubt } from '../decisions/binding.ts';
import { changeOf, isBranch } from '../delivery/state.ts';
import { gateOf } from '../github/gate.ts';
import { openPull } from '../github/state.ts';
import { syncJobs } from '../github/trouble.ts';
import { questionHolding } from '../questions/asking.ts';
import type { Question } from '../questions/state.ts';
import { obstacleTo } from '../starting.ts';
import type { ProjectState } from '../state.ts';
import { engineerOf } from '../tasks/engineer.ts';
import { needsRepo, routeOf } from '../tasks/route.ts';
import { hasFreeSeat, rivalOf } from '../tasks/seats.ts';
import { findTask, isOver, type Task, unmetDependencies } from '../tasks/state.ts';
import { stepOf } from '../tasks/steps.ts';
import { candidatesFor } from '../team/assigning.ts';
import { roleFor } from '../team/people.ts';
import { isInUse } from '../workspaces/occupancy.ts';
import { describeJob } from './jobs.ts';

export const awaitingAnswer = ({ question, text }: Question) =>
  `Waiting for your answer to ${question}: ${shorten(oneLine(text), 160)}`;

/** Why a job that has been asked for is not running yet, if that is known. */
export function jobWait(state: ProjectState, job: PendingJob): string | null {
  if (job.waitsFor) return job.waitsFor;
  const trouble = failuresOf(state, job.purpose);
  if (!job.notBefore || !trouble) return null;
  const time = clockTime(job.notBefore, state.settings.timezone);
  const why = shorten(oneLine(trouble.failure.message), 300);
  return `Bloom could not ${describeJob(state, job)}, and tries again from ${time}: ${why}`;
}

/** Why a task is not moving, or null if it is moving or over. `active` is the tasks under way. */
export function taskWait(state: ProjectState, task: Task, active: readonly Task[]): string | null {
  if (isOver(task)) return null;
  const { id, repo } = task.spec;
  const question = questionHolding(state, id);
  if (task.phase === 'blocked') {
    const remedy = question
      ? `Answer ${question.question}.`
      : `\`bloom reset ${id}\` queues it again.`;
    return `${task.blockedFor?.replace(/(?<![.!?…])$/, '.')} ${remedy}`;
  }
  if (question) return awaitingAnswer(question);

  const offered = changeOf(state, id);
  if (offered?.recalled) return 'Waiting for the merge queue to give its earlier change back.';
  if (offered) return offered.waitingFor;
  const job = jobFor(state, { kind: 'task', task: id });
  if (job?.type === 'RunTurn' && !task.begun && !task.byHand) {
    return jobWait(state, job) ?? 'Waiting for an agent slot on a runner.';
  }
  if (job) return jobWait(state, job);

  const unmet = task.phase === 'waiting' ? unmetDependencies(state, task) : [];
  if (unmet.length > 0) return dependencyWait(state, unmet);
  if (needsRepo(task.spec) && !routeOf(state, task)) {
    const opening = repo === undefined ? undefined : jobFor(state, { kind: 'repo', repo });
    return opening?.waitsFor ?? `Waiting for the repo ${repo} to be opened.`;
  }
  return task.phase === 'waiting' ? startWait(state, task, active) : stepWait(state, task);
}

function dependencyWait(state: ProjectState, unmet: string[]): string {
  const names = unmet.map((id) => {
    const phase = findTask(state, id)?.phase;
    return phase === 'blocked' || phase === 'cancelled' ? `${id} (${phase})` : id;
  });
  return `Waiting for ${some(names)}.`;
}

/** Writes to GitHub share their limits, so what holds one up holds them all. */
const syncWait = (state: ProjectState) =>
  syncJobs(state).flatMap((job) => jobWait(state, job) ?? [])[0];

const issueWait = (state: ProjectState) =>
  syncWait(state) ?? 'Waiting for its issue to be made on GitHub.';

const seatWait = ({ settings }: ProjectState) =>
  `Waiting for a free agent: max_agents allows ${count(settings.maxAgents, 'task')} at once.`;

function startWait(state: ProjectState, task: Task, active: readonly Task[]): string {
  const { id, branch, doneBy } = task.spec;
  const engineer = engineerOf(state, task);
  const route = routeOf(state, task);
  const { issue } = task.github;
  const team = candidatesFor(state, task).map(({ name }) => name);
  if (team.length > 0 && !state.paused)
    return `Waiting for a free ${roleFor(task)}: ${some(team)}.`;
  if (route?.pulled && !issue) return issueWait(state);
  if (!engineer && doneBy === 'agent') {
    const how = route?.pulled
      ? `open a pull request that closes #${issue?.number}`
      : `do it and run \`bloom done ${id}\``;
    return `Waiting for ${task.assignedTo ?? 'a person or an outside agent'} to ${how}.`;
  }
  const obstacle = obstacleTo(state, 'RunTurn', engineer?.provider);
  if (obstacle) return obstacle.text;
  const doubted = decisionInDoubt(state, task);
  if (doubted) {
    const asked = state.questions.open.find(({ purpose }) => purpose.kind === 'decision');
    const remedy = asked ? ` Answer ${asked.question}.` : '';
    return `Waiting to learn whether decision ${doubted.id}, which binds it, is superseded.${remedy}`;
  }
  const rival = rivalOf(state, task, active)?.spec;
  if (rival) {
    const shared = branch && rival.branch === branch ? code(branch) : `the lane ${engineer?.lane}`;
    return `Waiting for ${rival.id}, which has ${shared}.`;
  }
  return (route && hasFreeSeat(state) && baseWait(state, task)) || seatWait(state);
}

function baseWait(state: ProjectState, task: Task): string | undefined {
  const at = baseOf(state, task);
  const asked = state.questions.open.find(({ purpose }) => {
    const about = purpose.kind === 'trouble' ? purpose.job : purpose;
    return 'branch' in about && about.kind !== 'push' && isBranch(at)(about);
  });
  if (asked) return awaitingAnswer(asked);
  const job = jobFor(state, { kind: 'base', ...at }) ?? jobFor(state, { kind: 'upstream', ...at });
  if (job) return jobWait(state, job) ?? `Waiting for Bloom to ${describeJob(state, job)}.`;
  const fix = fixOf(state, at)?.spec.id;
  return fix && fix !== task.spec.id
    ? `Waiting for ${fix} to make ${code(at.branch)} pass.`
    : undefined;
}

function stepWait(state: ProjectState, task: Task): string {
  const step = stepOf(state, task);
  const pull = openPull(task);
  if (!task.progress.handedIn && isInUse(state, task))
    return 'Waiting for the turn of a session in its workspace to end.';
  if (step === 'publish') return issueWait(state);
  if (step === 'author' && !pull) {
    const issue = `issue #${task.github.issue?.number}`;
    return `Waiting for ${task.assignedTo ?? 'a person'} to set ${issue} to status:in-review again.`;
  }
  if (step === 'author')
    return `Waiting for ${pull?.author} to update pull request #${pull?.number}.`;
  if (step === 'github') {
    const unposted = task.github.posts.length > 0 ? syncWait(state) : undefined;
    return unposted ?? gateOf(state, task)?.text ?? '';
  }
  if (step === 'panel') {
    const [held] = (task.panel?.results ?? [])
      .filter(({ status }) => status === 'pending')
      .flatMap(
        ({ role }) =>
          obstacleTo(state, 'ReviewAsSpecialist', modelFor(state.settings, role)?.provider) ?? [],
      );
    return held?.text ?? 'Waiting for the specialists.';
  }
  if (step === 'parked') {
    const { branch } = baseOf(state, task);
    return `Waiting for ${code(branch)} to pass verify, which it fails without this work too.`;
  }
  const [type, provider]: [JobType, string | undefined] =
    step === 'review'
      ? ['ReviewChange', modelFor(state.settings, 'reviewer')?.provider]
      : [
          'RunTurn',
          step === 'verify' || task.byHand ? undefined : engineerOf(state, task)?.provider,
        ];
  return obstacleTo(state, type, provider)?.text ?? seatWait(state);
}
