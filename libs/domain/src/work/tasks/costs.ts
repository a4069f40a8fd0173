// What finished tasks cost, on which a forecast rests.
import { DEFAULT_MODEL, type EarlierCosts, PAST_TASKS_COUNTED, programOf } from '@bloom/contracts';
import { rememberedAs } from '../../records/memory/memory.ts';
import { allTasks, type WithTasks } from './state.ts';

/** How the memory knows the repo that the Product Owner plans for. */
export const plannedRepo = (state: WithTasks) =>
  rememberedAs(state, state.repos[0]?.source.name)?.repo;

/** Equal for two agents that run the same program on the same model, whatever they are named. */
function engineerOf({ settings }: WithTasks, agent: string) {
  const program = programOf(settings, agent);
  if (program?.kind === 'claude-code') return program.model ?? DEFAULT_MODEL;
  return program && 'argv' in program ? JSON.stringify(program.argv) : undefined;
}

/**
 * The dollars of each task in `projects` that `state`'s engineer finished in `state`'s repo, the
 * oldest first. A task whose cost is partly unknown would make the average too low.
 */
export function costsOfTasks(state: WithTasks, projects = [state]): number[] {
  const [repo, engineer] = [plannedRepo(state), engineerOf(state, state.settings.defaultAgent)];
  if (!repo || !engineer) return [];
  const finished = projects.flatMap((project) =>
    allTasks(project).flatMap(({ spec, phase, agent, byHand, reverts, duty, completedAt = '' }) => {
      const spend = project.budget.byTask[spec.id];
      const isPlanned = phase === 'done' && !byHand && !reverts && !duty;
      if (!isPlanned || !agent || !spend?.usd || spend.unpricedTokens > 0) return [];
      const isAlike =
        engineerOf(project, agent) === engineer && rememberedAs(project, spec.repo)?.repo === repo;
      return isAlike ? [{ usd: spend.usd, completedAt }] : [];
    }),
  );
  return finished
    .toSorted((a, b) => a.completedAt.localeCompare(b.completedAt))
    .slice(-PAST_TASKS_COUNTED)
    .map(({ usd }) => usd);
}

/** What `state` should be told of its owner's other projects, unless it knows that already. */
export function earlierCosts(state: WithTasks, others: WithTasks[]): EarlierCosts | undefined {
  const found = { agent: state.settings.defaultAgent, costs: costsOfTasks(state, others) };
  const known = state.budget.earlier ?? { agent: found.agent, costs: [] };
  return known.agent === found.agent && known.costs.join() === found.costs.join()
    ? undefined
    : found;
}
