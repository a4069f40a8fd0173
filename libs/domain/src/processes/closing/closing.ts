import { aggregates } from '@bloom/contracts';
import { cancelJobs } from '../../kernel/jobs.ts';
import { type Process, send } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { some } from '../../kernel/wording.ts';
import { tell } from '../../records/conversation/conversation.ts';
import { ask } from '../../records/questions/questions.ts';
import { offeredChanges, queueOf } from '../../work/delivery/state.ts';
import type { Work } from '../../work/history/state.ts';
import { changeSettings } from '../../work/settings/configuring.ts';
import { allTasks, isOver } from '../../work/tasks/state.ts';

/** Archives and deletes a project, and confirms what a message asked of the project as a whole. */
export const closing = {
  answers: {
    confirm(recorder, { action, changes = [] }, { choice }) {
      if (choice !== 'yes') return;
      if (action === 'delete') return deleteProject(recorder);
      if (action === 'configure') {
        tell(recorder, 'bloom', 'The settings are changed.');
        return changeSettings(recorder, changes);
      }
      archive(recorder);
      tell(recorder, 'bloom', `${recorder.state.name} is archived.`);
    },
  },
  commands: { Archive: archive, Delete: deleteProject },
  effects({ id: project }, { type, data }) {
    if (type !== 'ProjectDeleted') return;
    return [
      ...data.changes.map(({ queue, change }) =>
        send(queue, 'WithdrawChange', { change, project }),
      ),
      send(aggregates.account(data.owner), 'LeaveAccount', { project }),
      { kind: 'purge' },
    ];
  },
} satisfies Process<Work>;

function archive(recorder: Recorder<Work>): void {
  if (!recorder.state.archived) recorder.emit('ProjectArchived', {});
}

/** Repos, branches and workspaces stay as they are: only what Bloom recorded goes. */
function deleteProject(recorder: Recorder<Work>): void {
  const { state } = recorder;
  cancelJobs(recorder, () => true);
  recorder.emit('ProjectDeleted', {
    owner: state.owner,
    changes: offeredChanges(state).map(({ change }) => ({
      queue: queueOf(change),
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
export function askToConfirm(recorder: Recorder<Work>, action: 'archive' | 'delete'): void {
  const { id, name } = recorder.state;
  const unmerged = allTasks(recorder.state).flatMap((task) =>
    task.startedAt && !isOver(task) ? task.spec.id : [],
  );
  const stranded =
    unmerged.length > 0 ? ` Nothing will merge the work begun on ${some(unmerged, 20)}.` : '';
  const text = {
    archive: `Archive ${name}? Its work stops, and \`bloom resume ${id}\` brings it back.`,
    delete: `Delete ${name}? Its conversation, plan, checks, history and transcripts go for good. Its repos, branches and workspaces stay.${stranded}`,
  }[action];
  ask(recorder, { type: 'approval', text, purpose: { kind: 'confirm', action } });
}
