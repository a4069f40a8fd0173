import { type Actor, type CommandData, slug, token } from '@bloom/contracts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { oneLine, shorten, some } from '../../kernel/wording.ts';
import { changeLayout } from './layout.ts';
import { workplaceOf } from './occupancy.ts';
import { openSession, sendPrompt, sessionOf } from './sessions.ts';
import { findWorkspace, type WithWorkspaces } from './state.ts';

const MAX_OPEN = 100;
export const NAME_LENGTH = 60;

type Request = Pick<CommandData<'StartWorkspace'>, 'prompt' | 'name' | 'repo'>;

const nameFor = ({ name, prompt }: Request) =>
  name ?? shorten(oneLine(prompt ?? 'Workspace'), NAME_LENGTH);

/** The workspaces that this request has started before, archived or not, and whatever they are called now. */
export const earlierStarts = ({ workspaces }: WithWorkspaces, request: Request) =>
  Object.values(workspaces).filter(
    ({ prompt, repo, name, firstName }) =>
      prompt === request.prompt &&
      repo === (request.repo ?? repo) &&
      [firstName, name].includes(nameFor(request)),
  );

export function whyNoRoom({ workspaces }: WithWorkspaces): Verdict {
  const open = Object.values(workspaces).filter((w) => w.byHand && w.phase !== 'archived');
  if (open.length < MAX_OPEN) return;
  return refuse('conflict', `A project may have ${MAX_OPEN} workspaces open. Archive one.`);
}

const firstSession = (workspace: string) => token(`${workspace} session`, 10);

/** Gives a new workspace its first session, and a pane for that. */
export function openChat(
  recorder: Recorder<WithWorkspaces>,
  workspace: string,
  wanted?: Parameters<typeof openSession>[2],
): Verdict {
  const session = firstSession(workspace);
  const change = { action: 'open', kind: 'chat', session } as const;
  return (
    openSession(recorder, { workspace, session }, wanted) ??
    changeLayout(recorder, { workspace, id: session, change })
  );
}

/** The settings of the session in which an agent has its turn. A task's agent has none. */
function settingsOfAgent(state: WithWorkspaces, job: string) {
  const { workspace, session } = workplaceOf(state, job);
  return workspace && session ? sessionOf(state, { workspace, session }).settings : undefined;
}

export function whyAgentCannotStart(state: WithWorkspaces, job: string): Verdict {
  const mode = settingsOfAgent(state, job)?.mode;
  if (!mode) {
    return refuse('forbidden', "A task's agent cannot start a workspace. Use `bloom ask`.");
  }
  if (mode === 'plan') return refuse('forbidden', 'In plan mode you cannot start a workspace.');
}

export function startWorkspace(
  recorder: Recorder<WithWorkspaces>,
  { workspace, prompt, name: given, repo: named, base, ...wanted }: CommandData<'StartWorkspace'>,
  actor: Actor,
): Verdict {
  const { state } = recorder;
  if (findWorkspace(state, workspace)) return;
  const repos = state.repos.map(({ source }) => source.name);
  const repo = named ?? (repos.length === 1 ? repos[0] : undefined);
  if (repos.length === 0) return refuse('invalid', `${state.name} has no repo to work in.`);
  if (repo === undefined || !repos.includes(repo)) {
    return refuse('invalid', `Name one of the project's repos: ${some(repos, 20)}.`);
  }
  if (base?.startsWith('bloom/')) {
    return refuse('invalid', `Only Bloom moves ${base}. Start from a branch of your own.`);
  }
  const job = actor.kind === 'agent' ? actor.job : undefined;
  const barred = (job ? whyAgentCannotStart(state, job) : undefined) ?? whyNoRoom(state);
  if (barred) return barred;

  const name = nameFor({ name: given, prompt });
  const branch = `bloom/${slug(name, 30)}-${token(workspace, 6)}`;
  recorder.emit('WorkspaceStarted', { workspace, name, repo, branch, base, prompt });
  // An agent hands its own mode on, or a new workspace would be a way round it.
  const mode = job ? settingsOfAgent(state, job)?.mode : wanted.mode;
  const refusal = openChat(recorder, workspace, { ...wanted, mode });
  if (refusal || !prompt) return refusal;
  const session = firstSession(workspace);
  return sendPrompt(recorder, { workspace, session, text: prompt, attachments: [] });
}
