import {
  type Command,
  type CommandType,
  type RouteName,
  type RouteParams,
  type RouteResponse,
  type Routes,
  token,
} from '@bloom/contracts';
import { findTrial, findWorkspace } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import type { z } from 'zod';
import { workspaceDiff } from '../panes/files.ts';
import { locate, projectNow } from '../panes/sites.ts';
import { connectGitHub } from '../github/connecting.ts';
import { addCheck, skipRequirement } from './checks.ts';
import { requestDraft } from './drafts.ts';
import { eventsCaused, submit } from './submit.ts';
import type { Write } from './write.ts';
import { configure, startProject } from './projects.ts';
import { applySettings, changeSettings, setSetting } from '../settings/changing.ts';

export type { Write };

/** `rebuild` changes nothing in the log, so it goes to projection as reads do. */
export type WriteName = Exclude<
  {
    [N in RouteName]: Routes[N] extends { method: 'GET' } | { ingress: true } ? never : N;
  }[RouteName],
  'rebuild'
>;

/** For a route whose command is its body, with what its path names. */
const command =
  <T extends CommandType, Named extends keyof RouteParams = never>(type: T, ...named: Named[]) =>
  (write: Write<Omit<Command<T>['data'], NoInfer<Named>>>) => {
    const inPath = Object.fromEntries(named.map((name) => [name, write.params[name]]));
    const data = { ...write.body, ...inPath };
    return submit(write, { type, data } as Command);
  };

/** One handler for each write in `routes`; the type sees that none is missing. */
export const handlers: {
  [N in WriteName]: (write: Write<z.infer<Routes[N]['body']>>) => Promise<RouteResponse<N>>;
} = {
  startProject,
  configure,
  changeSettings,
  setSetting,
  applySettings,
  connectGitHub,
  editPlan: command('EditPlan'),
  pause: command('Pause'),
  resume: command('Resume'),
  setBudget: command('SetBudget'),
  say: command('Say'),
  archive: command('Archive'),
  revertProject: command('RevertProject'),
  deleteProject: (write) => submit(write, { type: 'Delete', data: {} }),
  moveDecision: command('MoveDecision', 'decision'),

  assignTask: command('AssignTask', 'task'),
  finishTask: command('FinishTask', 'task'),
  blockTask: command('BlockTask', 'task'),
  addNote: command('AddNote', 'task'),
  sendReview: command('SendReview', 'task'),
  resetTask: command('ResetTask', 'task'),
  cancelTask: command('CancelTask', 'task'),
  revertTask: command('RevertTask', 'task'),

  addCheck,
  skipRequirement,
  runChecks: command('RequestChecks'),

  setHidden: command('SetHidden'),
  async startWorkspace(write) {
    const workspace = `w-${token(write.key, 10)}`;
    const data = { ...write.body, workspace };
    return { ...(await submit(write, { type: 'StartWorkspace', data })), workspace };
  },
  async tryWork(write) {
    const written = await submit(write, { type: 'TryWork', data: write.body });
    const { state } = await projectNow(write.log, write.params.id);
    const trial = findTrial(state, write.body.task);
    if ('workspace' in trial && findWorkspace(state, trial.workspace))
      return { ...written, workspace: trial.workspace };
    throw new HttpProblem(409, 'The work has just changed. Ask again.');
  },
  renameWorkspace: command('RenameWorkspace', 'workspace'),
  async mergeWorkspace(write) {
    const { log, params, body } = write;
    const { id: project, workspace } = params;
    const name = { log, project, workspace };
    // An agent that is to finish the work off has yet to make the change.
    const isUnseen = !body.reviewed && !body.byAgent && !(await locate(name)).known.reviewed;
    const standing = isUnseen ? (await workspaceDiff(name)).id : undefined;
    return submit(write, { type: 'MergeWorkspace', data: { ...body, workspace, standing } });
  },
  archiveWorkspace: command('ArchiveWorkspace', 'workspace'),
  restoreWorkspace: command('RestoreWorkspace', 'workspace'),
  rerunSetup: command('RerunSetup', 'workspace'),
  async changeLayout(write) {
    const id = token(write.key, 10);
    const data = { workspace: write.params.workspace, id, change: write.body };
    return { ...(await submit(write, { type: 'ChangeLayout', data })), id };
  },
  configureSession: command('ConfigureSession', 'workspace', 'session'),
  sendPrompt: command('SendPrompt', 'workspace', 'session'),
  removeRule: command('RemoveRule', 'workspace', 'session'),
  async stopTurn(write) {
    const { workspace, session } = write.params;
    const { position } = await submit(write, { type: 'StopTurn', data: { workspace, session } });
    const events = await eventsCaused(write, position);
    const queued = events.flatMap(
      ({ type, data }) => (type === 'TurnStopped' && data.queued) || [],
    );
    return { position, queued };
  },

  answer: command('Answer', 'question'),
  answerTogether: command('AnswerTogether'),
  async ask(write) {
    const question = `q-${token(write.key, 8)}`;
    const data = { ...write.body, question };
    return { ...(await submit(write, { type: 'Ask', data })), question };
  },
  requestDraft,
};
