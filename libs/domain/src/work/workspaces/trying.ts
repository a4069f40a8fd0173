// A person tries work before it lands, in a workspace of their own that is cut at the work's head.
import { programOf, type Refusal, slug, token, type Tried } from '@bloom/contracts';
import type { Process } from '../../kernel/process.ts';
import { refuse } from '../../kernel/recorder.ts';
import { oneLine, shorten, some } from '../../kernel/wording.ts';
import { featureOf } from '../../records/project/state.ts';
import {
  allTasks,
  isAwaitingSignOff,
  isDelivery,
  openPull,
  type Task,
  taskOf,
} from '../tasks/state.ts';
import { findWorkspace, type WithWorkspaces } from './state.ts';
import { NAME_LENGTH, openChat, whyNoRoom } from './starting.ts';

interface Trial extends Tried {
  /** The same for the same commit, so that asking twice makes one. */
  workspace: string;
  repo: string;
  title: string;
}

const trial = (state: WithWorkspaces, work: Omit<Trial, 'workspace'>): Trial => ({
  ...work,
  workspace: `w-${token(`try ${state.id} ${work.repo} ${work.head}`, 10)}`,
});

function trialOfTask(state: WithWorkspaces, task: Task): Trial | Refusal {
  const { id, repo, title } = task.spec;
  const feature = featureOf(state, repo);
  const head = feature?.delivery === id ? feature.head : task.work?.head;
  if (!repo || !head) return refuse('conflict', `${id} has no code to try.`);
  if (task.work?.unsafe && task.work.head === head)
    return refuse('conflict', `The gate refused the work of ${id}. \`bloom show ${id}\` says why.`);
  // `setup` would run a stranger's code with the repo's grants.
  if (task.pull?.fork)
    return refuse('conflict', `The work of ${id} comes from a fork, and Bloom runs none of that.`);
  return trial(state, { task: id, head, repo, title });
}

/** Of the task that is named, or else of the work that waits for a person, or else of the feature. */
export function findTrial(state: WithWorkspaces, named: string | undefined): Trial | Refusal {
  if (named !== undefined) return trialOfTask(state, taskOf(state, named));
  const waiting = allTasks(state).filter(
    (task) =>
      task.phase === 'active' &&
      task.work &&
      (isDelivery(task) || isAwaitingSignOff(state, task) || openPull(task)),
  );
  const [task, another] = waiting;
  if (another) {
    const ids = waiting.map(({ spec }) => spec.id);
    return refuse('invalid', `Name the task to try: ${some(ids, 20)}.`);
  }
  if (task) return trialOfTask(state, task);
  const [gathered, second] = state.repos.flatMap(({ source, feature }) =>
    feature?.head ? { task: null, head: feature.head, repo: source.name, title: state.name } : [],
  );
  if (gathered && !second) return trial(state, gathered);
  return refuse('conflict', 'No work waits for you. Name a task; `bloom list` shows them.');
}

export const trials = {
  commands: {
    TryWork(recorder, { task: named }) {
      const { state } = recorder;
      const found = findTrial(state, named);
      if (!('workspace' in found)) return found;
      const { workspace, repo, title, task, head } = found;
      const known = findWorkspace(state, workspace);
      if (known?.archiving ?? known?.branchToDelete)
        return refuse('conflict', `${known.name} is being archived. Ask again once it is.`);
      if (known && known.phase !== 'archived') return;
      const refusal = whyNoRoom(state);
      if (refusal) return refusal;
      if (known) return recorder.emit('RestoreRequested', { workspace });

      const name = `Try ${shorten(oneLine(title), NAME_LENGTH)} (${head.slice(0, 7)})`;
      const branch = `bloom/try-${slug(task ?? title, 30)}-${token(workspace, 6)}`;
      recorder.emit('WorkspaceStarted', { workspace, name, repo, branch, tries: { task, head } });
      if (programOf(state.settings, state.settings.defaultAgent))
        return openChat(recorder, workspace);
    },
  },
} satisfies Process<WithWorkspaces>;
