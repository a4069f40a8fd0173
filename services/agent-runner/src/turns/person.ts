import { isSession } from '@bloom/agents';
import { type PersonAtWork, stepsInto, type Workspace } from '@bloom/contracts';
import { historyOf } from '@bloom/event-log';
import type { TurnContext } from './agent.ts';

/** They have approved nothing yet, so the turn saves its result and commits none of it. */
const JUST_ARRIVED: PersonAtWork = { merged: [], approved: 'nothing' };

/** The person who works in the workspace, if any does. One may step in at any moment of a turn. */
export async function personIn({ runner, job, input }: TurnContext, { id }: Workspace) {
  if (input.person) return input.person;
  if (isSession(input.brief)) return JUST_ARRIVED;
  const since = await historyOf(runner.log, job.aggregate, job.orderedAt);
  const arrived = since.some(({ events }) => events.some((event) => stepsInto(event) === id));
  return arrived ? JUST_ARRIVED : undefined;
}
