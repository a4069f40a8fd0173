import {
  type Pane,
  type PaneKind,
  panesOf,
  type ProjectView,
  type SessionSettings,
  type WorkspaceView,
} from '@bloom/contracts';
import { modeOfTurn, workplaceOf } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import { projectNow } from '../panes/sites.ts';
import { all, read } from '../reads.ts';
import { type ToolCall } from './call.ts';

const MOST_SHOWN = 50;

/** The workspace that a tool acts on and, for an agent in a session, that session. */
export interface Place {
  workspace: WorkspaceView;
  session?: string;
  /** What its agent is held to: its session's mode, also while it reworks that workspace's merge. */
  mode?: SessionSettings['mode'];
}

interface Named {
  id: string;
  name: string;
}

const folded = (text: string) => text.trim().normalize().toLowerCase();

function listed(things: Named[]): string {
  const shown = things.slice(0, MOST_SHOWN).map(({ id, name }) => `${name} (${id})`);
  if (things.length > MOST_SHOWN) shown.push(`and ${things.length - MOST_SHOWN} more`);
  return shown.join(', ') || 'none';
}

/** By its id, or else by a name that only it has. */
export function oneNamed<T extends Named>(noun: string, things: T[], wanted: string): T {
  const identified = things.find(({ id }) => id === wanted.trim());
  if (identified) return identified;
  const named = things.filter(({ name }) => folded(name) === folded(wanted));
  const [first, second] = named;
  const given = JSON.stringify(wanted);
  if (!first) {
    throw new HttpProblem(404, `There is no ${noun} ${given}. The known ones: ${listed(things)}.`);
  }
  if (!second) return first;
  throw new HttpProblem(422, `${given} is ambiguous. Give the ${noun}'s id: ${listed(named)}.`);
}

export async function projectNamed(call: ToolCall, wanted: string): Promise<ProjectView> {
  return oneNamed('project', await all(call, 'listProjects'), wanted);
}

/** An archived one answers only to its id, so that its name can be used again. */
export async function workspaceNamed(call: ToolCall, project: string, wanted: string) {
  const known = await all(call, 'listWorkspaces', { id: project });
  const meant = known.filter(({ id, archived }) => !archived || id === wanted.trim());
  return oneNamed('workspace', meant, wanted);
}

/** Where an agent's turn is running. */
export async function ownPlace(call: ToolCall): Promise<Place> {
  if (call.caller.kind !== 'agent')
    throw new HttpProblem(403, 'Only an agent has a workspace of its own.');
  const { project, job } = call.caller;
  const { state } = await projectNow(call.log, project);
  const { workspace, session } = workplaceOf(state, job);
  if (workspace === undefined)
    throw new HttpProblem(409, 'This turn is over, or has no workspace.');
  return {
    workspace: await read(call, 'getWorkspace', { id: project, workspace }),
    session,
    mode: modeOfTurn(state, job),
  };
}

/** By id or title. Unnamed, it is the only one of its kind. */
export function paneIn({ workspace }: Place, wanted: string | undefined, kind?: PaneKind): Pane {
  const panes = panesOf(workspace.layout)
    .filter((pane) => pane.kind === (kind ?? pane.kind))
    .map((pane) => ({ id: pane.id, name: pane.title, pane }));
  const noun = kind ?? 'pane';
  if (wanted !== undefined) return oneNamed(noun, panes, wanted).pane;
  const [only, another] = panes;
  if (another) throw new HttpProblem(422, `Name the ${noun} as \`pane\`: ${listed(panes)}.`);
  if (!only) throw new HttpProblem(404, `No ${noun} is open here. pane_open opens one.`);
  return only.pane;
}
