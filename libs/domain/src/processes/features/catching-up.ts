// Keeps a feature's branch up with its target. git merges it, and an agent does where git cannot.
import { type Change, type EventData, isCommit, type Repo, slug, TaskSpec } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import type { Next } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { code, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { type Feature, mainTarget } from '../../records/project/state.ts';
import { recheckBase } from '../../work/bases/preflight.ts';
import { offerDocument } from '../../work/delivery/documents.ts';
import { offeredChanges } from '../../work/delivery/state.ts';
import type { Work } from '../../work/history/state.ts';
import { allTasks, openTasks, unusedTaskId } from '../../work/tasks/state.ts';

const nameOf = (revision: string) => (isCommit(revision) ? revision.slice(0, 10) : revision);

export function nextCatchUp(
  state: Work,
  repo: Repo,
  { branch, lacks: [revision] }: Feature,
): Next<Work> {
  if (!revision || state.paused) return;
  const isUnderWay =
    offeredChanges(state).some(
      ({ change }) => change.content.kind === 'catch_up' && change.repo.name === repo.name,
    ) || openTasks(state).some((task) => task.takesIn && task.spec.repo === repo.name);
  if (isUnderWay) return;
  const subject = `Merge ${nameOf(revision)} into ${branch}`;
  const change = { subject, message: subject, body: '', requirements: [] };
  return (recorder) =>
    offerDocument(recorder, repo, { ...change, content: { kind: 'catch_up', revision } });
}

export function takeCatchUpReturn(
  recorder: Recorder<Work>,
  { id: change, repo, content }: Change,
  { reason, evidence }: EventData<'ChangeReturned'>,
): void {
  if (content.kind !== 'catch_up' || reason === 'trouble') return;
  recorder.emit('ChangeDropped', { change });
  const { state } = recorder;
  const { revision: takesIn } = content;
  // Bloom does not start again what a person has given up. The delivery then says that it conflicts.
  const last = allTasks(state).findLast((task) => task.takesIn && task.spec.repo === repo.name);
  if (reason === 'needless' || last?.phase === 'cancelled' || state.history.withdrawal) return;

  const name = nameOf(takesIn);
  const trouble = reason === 'conflict' ? 'conflicts with' : 'fails verify together with';
  const spec = TaskSpec.parse({
    id: unusedTaskId(state, `merge-${slug(name, 30)}`),
    kind: 'merge',
    title: `Merge ${name} into the feature`,
    instructions: paragraphs(
      `Others have changed the repo while this feature was being built, and the feature now ${trouble} ${code(name)}. Bloom begins that merge in your workspace. Finish it, so that what both sides meant to do still works, and add nothing else.`,
      evidenceBlock(evidence),
    ),
    acceptanceCriteria: [`The feature's behaviour and that of ${code(name)} are both kept.`],
    repo: repo.name,
  });
  recorder.emit('TasksPlanned', { tasks: [spec] });
  recorder.emit('FeatureTaskAdded', { task: spec.id, duty: 'catch_up', takesIn });
  // The target may fail by itself, which is not for this task to mend.
  if (reason !== 'conflict') recheckBase(recorder, { repo: repo.name, branch: mainTarget(repo) });
  notify(recorder, 'progress', `The feature ${trouble} ${code(name)}, so I added ${spec.id}.`);
}
