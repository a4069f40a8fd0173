import { aggregates, type QuestionPurpose } from '@bloom/contracts';
import { pendingJobs } from '../kernel/jobs.ts';
import type { Verdict } from '../kernel/refusals.ts';
import { some } from '../kernel/wording.ts';
import { ownersOwn } from './access.ts';
import { offeredChanges } from './delivery/state.ts';
import { ask } from './questions/asking.ts';
import type { Reading } from './questions/reading.ts';
import { changeSettings } from './settings/configuring.ts';
import type { ProjectRecorder } from './state.ts';
import { allTasks, isOver } from './tasks/state.ts';

type Action = 'archive' | 'delete';

export function archive(recorder: ProjectRecorder): void {
  if (!recorder.state.archived) recorder.emit('ProjectArchived', {});
}

/** Repos, branches and workspaces stay as they are: only what Bloom recorded goes. */
export function deleteProject(recorder: ProjectRecorder): void {
  const { state } = recorder;
  for (const { job } of pendingJobs(state)) recorder.emit('JobCancelled', { job });
  recorder.emit('ProjectDeleted', {
    owner: state.owner,
    changes: offeredChanges(state).map(({ change }) => ({
      queue: aggregates.queue(change.repo.path, change.target),
      change: change.id,
    })),
    bindings: state.repos.flatMap(({ github }) => github?.name ?? []),
    counts: {
      jobs: state.jobs.requested,
      offers: state.delivery.offers,
      questions: state.questions.asked,
    },
  });
}

/** A model only guesses what a message meant, so nothing is closed without a clear yes. */
export function askToConfirm(recorder: ProjectRecorder, action: Action): void {
  const { id, name } = recorder.state;
  const unmerged = allTasks(recorder.state).flatMap((task) =>
    task.startedAt && !isOver(task) ? task.spec.id : [],
  );
  const stranded =
    unmerged.length > 0 ? ` Nothing will merge the work begun on ${some(unmerged, 20)}.` : '';
  const text = {
    archive: `Archive ${name}? Its work stops, and \`bloom resume ${id}\` brings it back.`,
    delete: `Delete ${name}? Its conversation, plan, history and transcripts go for good. Its repos, branches and workspaces stay.${stranded}`,
  }[action];
  ask(recorder, { type: 'approval', text, purpose: { kind: 'confirm', action } });
}

export function answerConfirm(
  recorder: ProjectRecorder,
  { action, changes = [] }: Extract<QuestionPurpose, { kind: 'confirm' }>,
  { choice }: Reading,
  by: string,
): Verdict {
  if (choice !== 'yes') return;
  if (by !== recorder.state.owner) return ownersOwn();
  if (action === 'delete') return deleteProject(recorder);
  if (action === 'configure') {
    recorder.emit('MessagePosted', { author: 'bloom', text: 'The settings are changed.' });
    return changeSettings(recorder, changes);
  }
  archive(recorder);
  recorder.emit('MessagePosted', { author: 'bloom', text: `${recorder.state.name} is archived.` });
}
