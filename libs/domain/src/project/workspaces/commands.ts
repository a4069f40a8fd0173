import { type Actor, type CommandData, slug, TaskSpec, token } from '@bloom/contracts';
import { refuse, type Verdict } from '../../decision.ts';
import { oneLine, paragraphs, shorten, some } from '../../wording.ts';
import type { ProjectDecision, ProjectState } from '../state.ts';
import { finish } from '../tasks/commands.ts';
import { HANDS_ON } from '../tasks/route.ts';
import { findTask, isOver, unusedTaskId } from '../tasks/state.ts';
import { changeLayout } from './layout.ts';
import { openSession, sendPrompt } from './sessions.ts';
import { findWorkspace, workspaceOf, type WorkspaceState } from './state.ts';

const MAX_OPEN = 100;
const NAME_LENGTH = 60;

export function startWorkspace(
  decision: ProjectDecision,
  { workspace, prompt, name: given, repo: named, ...wanted }: CommandData<'StartWorkspace'>,
): Verdict {
  const { state } = decision;
  if (findWorkspace(state, workspace)) return;
  const repos = state.repos.map(({ source }) => source.name);
  const repo = named ?? (repos.length === 1 ? repos[0] : undefined);
  if (repos.length === 0) return refuse('invalid', `${state.name} has no repo to work in.`);
  if (repo === undefined || !repos.includes(repo)) {
    return refuse('invalid', `Name one of the project's repos: ${some(repos, 20)}.`);
  }
  const open = Object.values(state.workspaces).filter((w) => w.byHand && w.phase !== 'archived');
  if (open.length >= MAX_OPEN) {
    return refuse('conflict', `A project may have ${MAX_OPEN} workspaces open. Archive one.`);
  }

  const name = given ?? shorten(oneLine(prompt ?? 'Workspace'), NAME_LENGTH);
  const branch = `bloom/${slug(name, 30)}-${token(workspace, 6)}`;
  decision.emit('WorkspaceStarted', { workspace, name, repo, branch, prompt });
  const session = token(`${workspace} session`, 10);
  const change = { action: 'open', kind: 'chat', session } as const;
  return (
    openSession(decision, { workspace, session }, wanted) ??
    changeLayout(decision, { workspace, id: session, change }) ??
    (prompt
      ? sendPrompt(decision, { workspace, session, text: prompt, attachments: [] })
      : undefined)
  );
}

export function renameWorkspace(decision: ProjectDecision, data: CommandData<'RenameWorkspace'>) {
  if (workspaceOf(decision.state, data.workspace).name === data.name) return;
  decision.emit('WorkspaceRenamed', data);
}

/** The task that has a workspace in hand. */
export function liveTaskOf(state: ProjectState, { task: id }: WorkspaceState) {
  const task = id === undefined ? undefined : findTask(state, id);
  return task && !isOver(task) ? task : undefined;
}

/** Work reaches a branch in one way only, so merging makes a task of it. */
export function mergeWorkspace(
  decision: ProjectDecision,
  { workspace: id, byAgent }: CommandData<'MergeWorkspace'>,
  actor: Actor,
): Verdict {
  const { state } = decision;
  const workspace = workspaceOf(state, id);
  if (!workspace.place || workspace.archiving) {
    const why =
      workspace.phase === 'opening' ? 'is not ready yet' : 'is archived. Restore it first';
    return refuse('conflict', `${workspace.name} ${why}.`);
  }
  const live = liveTaskOf(state, workspace);
  const onItsWay = live?.phase === 'active' && (live.progress.handedIn || live.byHand || byAgent);
  if (live) return onItsWay ? undefined : finish(decision, { task: live.spec.id }, actor);

  const spec = mergeSpec(state, workspace);
  decision.emit('TasksPlanned', { tasks: [spec] });
  decision.emit('WorkspaceOffered', { workspace: id, task: spec.id });
  decision.emit('TaskStarted', { task: spec.id, agent: (byAgent && spec.agent) || null });
}

function mergeSpec(state: ProjectState, workspace: WorkspaceState): TaskSpec {
  const { name, repo, prompt, sessions, task } = workspace;
  const { base, branch, mergeInto } = findTask(state, task ?? '')?.spec ?? {};
  return TaskSpec.parse({
    id: unusedTaskId(state, `merge-${slug(name, 30)}`),
    title: name,
    kind: HANDS_ON,
    instructions: paragraphs(
      'The work in this workspace was directed by a person, who now wants it merged. Finish what is half done and mend what is broken. Add nothing else.',
      prompt && `They began by asking:\n${prompt}`,
      'They may have changed course since, so the work is not bound to that.',
    ),
    acceptanceCriteria: ['The change is whole, and breaks nothing that worked.'],
    ...{ repo, base, branch, mergeInto, agent: sessions.at(-1)?.agent },
  } satisfies Partial<TaskSpec>);
}

export function restoreWorkspace(decision: ProjectDecision, workspace: string): Verdict {
  const { phase, doomedHead, archiving, name } = workspaceOf(decision.state, workspace);
  if (doomedHead ?? archiving) return refuse('conflict', `${name} is still being archived.`);
  if (phase === 'archived') decision.emit('RestoreRequested', { workspace });
}
