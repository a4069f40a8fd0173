import type { SeenIssue } from '@bloom/contracts';
import { jobFor } from '../../kernel/jobs.ts';
import { oneLine, paragraphs, shorten } from '../../kernel/wording.ts';
import { post } from '../github/issues.ts';
import { openPull } from '../github/state.ts';
import { ask, questionHolding } from '../questions/asking.ts';
import type { ProjectRecorder } from '../state.ts';
import { type Task, taskOf, unmetDependencies } from '../tasks/state.ts';
import { compareStudies, describeStudy, nameOf } from './describe.ts';
import { isSentBack } from './state.ts';
import { dismissSurfaces } from './surfaces.ts';

const MAX_SHOWN = 4000;

/** A person has set the issue to in-review, and there is no pull request to review. */
export function noteSubmission(recorder: ProjectRecorder, task: Task, issue: SeenIssue): void {
  const { state } = recorder;
  const { spec, github, phase } = task;
  if (issue.deliverable === undefined || issue.state !== 'open' || openPull(task)) return;
  // The label may be Bloom's own, or one that Bloom is about to take off.
  const stale = ['', 'in-review'].includes(github.synced.status ?? '');
  if (stale || jobFor(state, { kind: 'issue', task: spec.id })) return;
  const free = phase === 'waiting' && task.imported && unmetDependencies(state, task).length === 0;
  if (!(free || isSentBack(task)) || spec.doneBy === 'group' || questionHolding(state, spec.id))
    return;

  if (free) recorder.emit('TaskStarted', { task: spec.id, agent: null });
  dismissSurfaces(recorder, spec.id);
  recorder.emit('DeliverableSubmitted', { task: spec.id, text: issue.deliverable });
}

export const deliverableOf = ({ design, written }: Task) =>
  design
    ? paragraphs(
        ...design.studies.map((study) => describeStudy(design, study)),
        `Recommended: ${design.recommended}. ${design.reason}`,
      )
    : written;

/** The client's gate. A plain yes takes the study that is recommended. */
export function askClient(recorder: ProjectRecorder, task: Task): void {
  const { spec, design, written = '', reviews } = task;
  const others = design?.studies.map(({ id }) => id) ?? [];
  const how = design
    ? `Sign off with study ${design.recommended}? To take another, answer with its letter.`
    : 'Do you sign it off?';
  ask(recorder, {
    type: 'approval',
    task: spec.id,
    choices: ['yes', 'no', ...others],
    purpose: { kind: 'sign_off', task: spec.id },
    document: paragraphs(
      `# ${oneLine(spec.title)}`,
      design ? compareStudies(design) : shorten(written, MAX_SHOWN),
    ),
    text: paragraphs(
      `${spec.id} is ready for you.`,
      reviews.at(-1)?.summary,
      `${how} Or answer "no:" and what to change.`,
    ),
  });
}

export function signOffDeliverable(
  recorder: ProjectRecorder,
  id: string,
  choice: string,
  by: string,
): void {
  const { design, github } = taskOf(recorder.state, id);
  const wanted = choice === 'yes' ? design?.recommended : choice;
  const study = design?.studies.find((each) => each.id === wanted);
  recorder.emit('DeliverableSignedOff', { task: id, study: study?.id ?? null, by });

  const body = study ? `Signed off, with study ${nameOf(study)}` : 'Signed off.';
  post(recorder, id, { key: `signed-${github.said.length}`, body });
}
