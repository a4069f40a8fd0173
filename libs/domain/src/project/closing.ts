import { aggregates, type QuestionPurpose } from '@bloom/contracts';
import type { Verdict } from '../decision.ts';
import { pendingJobs } from '../jobs.ts';
import { some } from '../wording.ts';
import { ownersOwn } from './access.ts';
import { offeredChanges } from './delivery/state.ts';
import { ask } from './questions/asking.ts';
import type { Reading } from './questions/reading.ts';
import { changeSettings } from './settings/configuring.ts';
import type { ProjectDecision } from './state.ts';
import { allTasks, isOver } from './tasks/state.ts';

type Action = 'archive' | 'delete';

export function archive(decision: ProjectDecision): void {
  if (!decision.state.archived) decision.emit('ProjectArchived', {});
}

/** Repos, branches and workspaces stay as they are: only what Bloom recorded goes. */
export function deleteProject(decision: ProjectDecision): void {
  const { state } = decision;
  for (const { job } of pendingJobs(state)) decision.emit('JobCancelled', { job });
  decision.emit('ProjectDeleted', {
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
export function askToConfirm(decision: ProjectDecision, action: Action): void {
  const { id, name } = decision.state;
  const unmerged = allTasks(decision.state).flatMap((task) =>
    task.startedAt && !isOver(task) ? task.spec.id : [],
  );
  const stranded =
    unmerged.length > 0 ? ` Nothing will merge the work begun on ${some(unmerged, 20)}.` : '';
  const text = {
    archive: `Archive ${name}? Its work stops, and \`bloom resume ${id}\` brings it back.`,
    delete: `Delete ${name}? Its conversation, plan, history and transcripts go for good. Its repos, branches and workspaces stay.${stranded}`,
  }[action];
  ask(decision, { type: 'approval', text, purpose: { kind: 'confirm', action } });
}

export function answerConfirm(
  decision: ProjectDecision,
  { action, changes = [] }: Extract<QuestionPurpose, { kind: 'confirm' }>,
  { choice }: Reading,
  by: string,
): Verdict {
  if (choice !== 'yes') return;
  if (by !== decision.state.owner) return ownersOwn();
  if (action === 'delete') return deleteProject(decision);
  if (action === 'configure') {
    decision.emit('MessagePosted', { author: 'bloom', text: 'The settings are changed.' });
    return changeSettings(decision, changes);
  }
  archive(decision);
  decision.emit('MessagePosted', { author: 'bloom', text: `${decision.state.name} is archived.` });
}
