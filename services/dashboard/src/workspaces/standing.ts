import type { Question, Workspace } from '../api/resources.ts';
import type { Tone } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';

export const workspaceAddress = (project: string, workspace: string) =>
  `/p/${project}/w/${encodeURIComponent(workspace)}`;

/** It was asked in the workspace, or about the task that has it. */
export const concerns = ({ id, project, task }: Workspace, question: Question) =>
  question.project === project &&
  (question.workspace === id || (task !== null && question.task === task));

/** Its folder is there, and is staying. */
export const isUsable = ({ path, status }: Workspace) => path !== null && status !== 'archiving';

/** It takes prompts and new panes. */
export const isOpen = ({ archived, status }: Workspace) => !archived && status !== 'archiving';

/** One for trying work is cut at a commit, and so needs no branch. */
export const isRestorable = ({ status, branchDeleted, tries }: Workspace) =>
  status === 'archived' && (!branchDeleted || tries !== null);

export function standingOf(workspace: Workspace, open: Question[]): { label: string; tone: Tone } {
  const { status } = workspace;
  const label = inWords(status);
  if (status === 'archived') return { label, tone: 'quiet' };
  const holdsItUp = ({ project, purpose }: Question) =>
    project === workspace.project &&
    workspace.waitingFor !== null &&
    /^credential$|budget$/.test(purpose);
  if (open.some((question) => concerns(workspace, question) || holdsItUp(question))) {
    return { label: 'Needs you', tone: 'warn' };
  }
  return { label, tone: status === 'ready' ? 'good' : 'busy' };
}
