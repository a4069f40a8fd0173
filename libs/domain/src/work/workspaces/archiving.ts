import {
  type Actor,
  type CommandData,
  isGivenUp,
  type JobResult,
  type Stake,
} from '@bloom/contracts';
import type { Recorder } from '../../kernel/recorder.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { withdrawQuestions } from '../../records/questions/asking.ts';
import { cancelTask } from '../tasks/endings.ts';
import { queuedPrompts, stopTurn } from './sessions.ts';
import { liveTaskOf, type WithWorkspaces, workspaceOf, type WorkspaceState } from './state.ts';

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

export function archiveWorkspace(
  recorder: Recorder<WithWorkspaces>,
  { confirm, listed, ...request }: CommandData<'ArchiveWorkspace'>,
  actor: Actor,
): Verdict {
  const { state } = recorder;
  const workspace = workspaceOf(state, request.workspace);
  const { id, name, phase, archiving } = workspace;
  if (phase === 'archived') return;
  if (phase === 'opening')
    return refuse('conflict', `${name} is not ready yet. Try again shortly.`);
  if (archiving) return refuse('conflict', `${name} is being archived already.`);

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
