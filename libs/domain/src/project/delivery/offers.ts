import type { Change, ChangeContent } from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { oneLine, paragraphs } from '../../kernel/wording.ts';
import { bindingKeys } from '../decisions/binding.ts';
import { openPull } from '../github/state.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { routeOf } from '../tasks/route.ts';
import type { Task } from '../tasks/state.ts';

const nextId = ({ state, stamp }: ProjectRecorder) =>
  `${state.id}-c${state.delivery.offers + 1}-${stamp}`;

/** Offers the very commit that was reviewed, or what landed it on the target before this one. */
export function offerWork(recorder: ProjectRecorder, task: Task): void {
  const { state } = recorder;
  const { spec, progress, work, reverts } = task;
  const { repo, branch, targets, base, checks, pulled } = sure(routeOf(state, task), 'route');
  const target = sure(targets[progress.landed.length], 'target');
  const pull = target === pulled ? sure(openPull(task), 'pull request') : undefined;
  if (pull && state.paused) return;
  const head = pull?.head ?? progress.landed.at(-1) ?? work?.head;
  const content: ChangeContent = head
    ? { kind: 'work', head, branch: targets[progress.landed.length - 1] ?? branch }
    : revertOf(state, sure(reverts, 'commit to revert').commit);
  const from = work?.carried ? undefined : targets[progress.landed.length - 1];
  recorder.emit('ChangeOffered', {
    change: {
      id: nextId(recorder),
      project: state.id,
      task: spec.id,
      repo: pull ? repo : { ...repo, delivery: 'git', github: undefined },
      target,
      base: target === targets[0] ? base : repo.defaultBranch,
      content,
      subject: oneLine(spec.title),
      body: paragraphs(task.summary, reverts && `This reverts commit ${reverts.commit}.`),
      requirements: spec.requirements,
      checks,
      pull: pull?.number,
      ...authorship(task),
      ...(from !== undefined && { from }),
    },
    decisions: bindingKeys(state, task),
  });
}

function revertOf({ history }: ProjectState, commit: string): ChangeContent {
  const fingerprints = history.landings.find((each) => each.commit === commit)?.fingerprints;
  return { kind: 'revert', commit, ...(fingerprints && { fingerprints }) };
}

/** What the last turn left for the commit, unless the work has come from elsewhere since. */
function authorship({ work, turnWork, agent }: Task): Partial<Change> {
  if (!turnWork || turnWork.head !== work?.head) return {};
  const { message, passedHooks } = turnWork;
  return {
    ...(message && { message }),
    ...(passedHooks && { passedHooks }),
    ...(agent && { agent }),
  };
}

export function offerAgain(recorder: ProjectRecorder, change: Omit<Change, 'id'>): void {
  recorder.emit('ChangeOffered', { change: { ...change, id: nextId(recorder) } });
}
