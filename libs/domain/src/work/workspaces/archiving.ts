import { isGivenUp, type JobResult, panesOf, type Stake } from '@bloom/contracts';
import type { Process } from '../../kernel/process.ts';
import { type Recorder, refuse } from '../../kernel/recorder.ts';
import { withdrawQuestions } from '../../records/questions/questions.ts';
import { cancelTask } from '../tasks/endings.ts';
import { personsJob, taskAtWork } from './occupancy.ts';
import { queuedPrompts, stopTurn } from './sessions.ts';
import { liveTaskOf, type WithWorkspaces, workspaceOf, type WorkspaceState } from './state.ts';

const DAY_MS = 24 * 3600_000;

/** Clears a workspace away at a person's word, or once it has lain unused. */
export const archiving = {
  commands: {
    ArchiveWorkspace(recorder, { confirm, listed, ...request }, actor) {
      const { state } = recorder;
      const workspace = workspaceOf(state, request.workspace);
      const { id, name, phase } = workspace;
      if (phase === 'archived') return;
      if (phase === 'opening')
        return refuse('conflict', `${name} is not ready yet. Try again shortly.`);
      if (workspace.archiving) return refuse('conflict', `${name} is being archived already.`);

      const atStake = workUnderWay(state, workspace);
      const confirmed = confirm ? (listed ?? workspace.atStake) : [];
      if (!request.force && !isGivenUp(atStake, confirmed)) {
        return recorder.emit('WorkspaceKept', { workspace: id, atStake });
      }
      for (const session of workspace.sessions) {
        stopTurn(recorder, { workspace: id, session: session.id }, actor);
      }
      const task = liveTaskOf(state, workspace);
      if (task?.phase === 'active') cancelTask(recorder, task.spec.id);
      recorder.emit('ArchiveRequested', { ...request, confirmed });
    },
    RestoreWorkspace(recorder, { workspace }) {
      const { phase, branchToDelete, archiving, name } = workspaceOf(recorder.state, workspace);
      if (branchToDelete ?? archiving)
        return refuse('conflict', `${name} is still being archived.`);
      if (phase === 'archived') recorder.emit('RestoreRequested', { workspace });
    },
    /**
     * Archives as a person would who gives nothing up: the branch stays, and so does a folder that holds
     * what exists nowhere else. Being kept counts as a use, so it is looked at again a term later.
     */
    ExpireWorkspaces(recorder, { days }) {
      const { state, now } = recorder;
      if (state.settings.autoCleanupMerged === false) return;
      for (const workspace of Object.values(state.workspaces)) {
        const old = Date.parse(now) - Date.parse(workspace.usedAt) >= days * DAY_MS;
        if (!old || workspace.phase !== 'open' || isWanted(state, workspace)) continue;
        const how = { deleteBranch: false, force: false, confirmed: [] };
        recorder.emit('ArchiveRequested', { workspace: workspace.id, ...how });
      }
    },
  },
} satisfies Process<WithWorkspaces>;

/** What the log knows to be at stake. The rest takes a look at the folder and the repo. */
function workUnderWay(state: WithWorkspaces, workspace: WorkspaceState): Stake[] {
  const busy = workspace.sessions.filter(({ prompts }) => prompts.length > 0);
  const task = liveTaskOf(state, workspace);
  const stakes: Stake[] = [
    {
      kind: 'turn',
      text: 'Turns under way',
      items: busy.map(({ name }) => name),
      // The number of its last prompt, which a turn's end leaves alone and a new prompt raises.
      versions: busy.map(({ taken, prompts }) => String(taken + prompts.length)),
    },
    {
      kind: 'turn',
      text: 'Prompts that are queued',
      items: busy.flatMap(({ id: session }) =>
        queuedPrompts(state, { workspace: workspace.id, session }).map(({ text }) => text),
      ),
    },
    {
      kind: 'turn',
      text: 'A task under way, which would be cancelled',
      items: task?.phase === 'active' ? [task.spec.id] : [],
    },
  ];
  return stakes.filter(({ items }) => items.length > 0);
}

export function takeArchiving(
  recorder: Recorder<WithWorkspaces>,
  workspace: string,
  { removed, atStake, branchHead, commits }: JobResult<'ArchiveWorkspace'>,
): void {
  if (commits) return recorder.emit('WorkspaceCommitsFound', { workspace, work: commits });
  if (!removed) return recorder.emit('WorkspaceKept', { workspace, atStake });
  withdrawQuestions(recorder, (open) => open.workspace === workspace);
  recorder.emit('WorkspaceArchived', { workspace, lost: atStake, branchHead });
}

function isWanted(state: WithWorkspaces, workspace: WorkspaceState): boolean {
  const { id, archiving, unsaved, sessions, layout } = workspace;
  const underWay = archiving ?? unsaved ?? personsJob(state, id) ?? taskAtWork(state, workspace);
  return (
    Boolean(underWay ?? liveTaskOf(state, workspace)) ||
    sessions.some(({ prompts }) => prompts.length > 0) ||
    state.questions.open.some((question) => question.workspace === id) ||
    // What is typed in a terminal or a browser never reaches the log.
    panesOf(layout).some(({ kind }) => kind !== 'chat')
  );
}
