import { HANDS_ON, type JobPurpose, type JobType } from '@bloom/contracts';
import { findJob, jobFor, type PendingJob, pendingJobs } from '../../kernel/jobs.ts';
import type { Process } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { repoOf } from '../../records/project/state.ts';
import { startOver } from '../../records/questions/questions.ts';
import { blockTask, cancelTask } from '../tasks/endings.ts';
import { findTask, isOver, purposeOf, type Task, taskOf } from '../tasks/state.ts';
import { isAskingAboutChange, personAtWork } from './merging.ts';
import {
  findWorkspace,
  isUsedByPerson,
  tasksIn,
  type WithWorkspaces,
  type WorkspaceState,
} from './state.ts';

/** A task's jobs that go to its workspace's host. */
const ON_ITS_HOST = new Set<JobType>([
  'RunSetup',
  'RunTurn',
  'ImportWork',
  'Verify',
  'RemoveWorkspace',
]);

/** Goes on without a workspace whose folder is gone. */
export const losing = {
  commands: {
    /** Every tick names the hosts that are lost, so a project that was archived meanwhile hears too. */
    Tick(recorder, { lostHosts: lost = [] }) {
      for (const workspace of Object.values(recorder.state.workspaces)) {
        if (workspace.place && lost.includes(workspace.place.host)) lose(recorder, workspace);
      }
    },
    ReportWorkspaceGone(recorder, { job }) {
      const { state } = recorder;
      const purpose = findJob(state, job)?.purpose;
      if (!purpose) return;
      const ofTask = 'task' in purpose ? findTask(state, purpose.task)?.workspace?.id : undefined;
      const workspace = findWorkspace(state, 'workspace' in purpose ? purpose.workspace : ofTask);
      if (workspace?.place) lose(recorder, workspace);
    },
  },
} satisfies Process<WithWorkspaces>;

/** Only in a shared repo. In any other, the work exists nowhere but on that host, and waits for it. */
function lose(recorder: Recorder<WithWorkspaces>, workspace: WorkspaceState): void {
  const { state } = recorder;
  if (!repoOf(state, workspace.repo)?.shared) return;
  const { id, name, archiving } = workspace;
  const { host } = sure(workspace.place, 'folder');
  const tasks = tasksIn(state, id);
  // The files that a person approved were not committed yet, and the branch alone would lack them.
  const unmerged = tasks.filter((task) => !isOver(task) && awaitsItsFiles(state, task));
  // What went wrong on a failing host says nothing of the next.
  for (const purpose of purposesIn(state, id, tasks)) startOver(recorder, purpose);
  recorder.emit('WorkspaceLost', { workspace: id, host });
  for (const { spec } of unmerged) {
    const why = `The merge of ${name} ended with ${host}. Review the workspace, and merge it again.`;
    if (spec.kind === HANDS_ON) cancelTask(recorder, spec.id);
    else blockTask(recorder, spec.id, why);
    notify(recorder, 'warning', why);
  }
  const live = tasks.filter(({ spec }) => !isOver(taskOf(recorder.state, spec.id)));

  for (const { spec } of live) {
    const text = `The workspace was lost with ${host}. The branch holds what earlier turns committed: read its log, and go on from there.`;
    recorder.emit('NoteAdded', { task: spec.id, text, author: 'bloom' });
  }
  const reopens =
    isUsedByPerson(workspace) && !archiving && (live.length === 0 || !workspace.byHand);
  if (reopens) recorder.emit('RestoreRequested', { workspace: id });
  if (live.length === 0 && !isUsedByPerson(workspace)) return;
  const text = `The workspace of ${name} was lost with ${host}. Its work is safe up to the last turn that was saved, and goes on from there.`;
  notify(recorder, 'warning', text);
}

const awaitsItsFiles = (state: WithWorkspaces, task: Task) =>
  personAtWork(state, task) !== undefined &&
  !(task.progress.handedIn && task.imported) &&
  (task.byHand || task.spec.kind === HANDS_ON || isAskingAboutChange(state, task.spec.id));

function purposesIn(state: WithWorkspaces, workspace: string, tasks: Task[]): JobPurpose[] {
  const ofTasks = tasks
    .flatMap((task): JobPurpose[] => [purposeOf(task), { kind: 'tidy', task: task.spec.id }])
    .filter((purpose) => !isElsewhere(jobFor(state, purpose)));
  const ofSessions = pendingJobs(state)
    .map(({ purpose }) => purpose)
    .filter((purpose) => purpose.kind === 'session' && purpose.workspace === workspace);
  return [...ofTasks, ...ofSessions, { kind: 'workspace', workspace }];
}

const isElsewhere = (job: PendingJob | undefined) => job && !ON_ITS_HOST.has(job.type);
