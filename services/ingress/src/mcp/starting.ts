import { releaseStart, reserveStart } from '@bloom/access';
import type { ProjectView, Routes } from '@bloom/contracts';
import { code, earlierStarts, whyAgentCannotStart } from '@bloom/domain';
import { HttpProblem, refusalProblem } from '@bloom/http';
import type { z } from 'zod';
import { checkRole } from '../guard.ts';
import { projectNow } from '../panes/sites.ts';
import { read } from '../reads.ts';
import { cleaned, type ToolCall, write } from './call.ts';
import { askOwner } from './consent.ts';
import type { Place } from './naming.ts';
import { siteOf } from './tool.ts';

type Request = z.input<Routes['startWorkspace']['body']>;

export interface Started {
  workspace: string;
  repeated: boolean;
}

/**
 * Starts count against the project's owner, whoever makes them. A repeat is not counted, be it of a
 * start that is still under way at another replica, and is not put to `allow`.
 */
export async function startOnce(
  call: ToolCall,
  { id, owner }: ProjectView,
  request: Request,
  allow?: () => Promise<void>,
): Promise<Started> {
  await checkRole(call, call.caller, id, 'owner');
  const earlier = earlierStarts((await projectNow(call.log, id)).state, request);
  const first = earlier.find(({ phase }) => phase !== 'archived');
  if (first) return { workspace: first.id, repeated: true };
  await allow?.();

  const { prompt, repo, name } = request;
  const wanted = JSON.stringify([id, prompt, repo, name, earlier.length]);
  const { key, repeated } = await reserveStart(call.log, owner, wanted);
  try {
    return { ...(await write(call, 'startWorkspace', { id }, request, key)), repeated };
  } catch (error) {
    // One that is undecided may yet take effect, and keeps its key for the retry.
    const isRefused = error instanceof HttpProblem && error.status < 500;
    if (isRefused) await releaseStart(call.log, owner, key);
    throw error;
  }
}

/** Another repo or agent has grants of its own, and a new workspace runs `setup`, which is a command. */
export async function startAsAgent(call: ToolCall, place: Place, given: Request): Promise<Started> {
  const { caller, log } = call;
  const { workspace, session, mode } = place;
  const id = workspace.project;
  const barred =
    caller.kind === 'agent' && whyAgentCannotStart((await projectNow(log, id)).state, caller.job);
  if (barred) throw refusalProblem(barred);

  const own = workspace.sessions.find((each) => each.id === session)?.agent ?? '';
  const { repo = workspace.repo, agent = own, ...rest } = await cleaned(call, given);
  const isFree = mode === 'sandbox' && repo === workspace.repo && agent === own;
  const to = `start a workspace in ${code(repo)}, and give ${code(agent)} this prompt`;
  const ask = () => askOwner(call, { ...siteOf(place), to, quoting: rest.prompt });
  const project = await read(call, 'getProject', { id });
  return startOnce(call, project, { ...rest, repo, agent }, isFree ? undefined : ask);
}
