import { DESIGNER, programOf, type TaskSpec } from '@bloom/contracts';
import { count, listed, some } from '../../kernel/wording.ts';
import type { Work } from '../../work/history/state.ts';
import { candidatesFor } from '../../work/stages/starting.ts';
import { engineerOf } from '../../work/tasks/engineer.ts';

const ANYONE = 'A person or an outside agent';

/** By the same rules that will assign and start the task. */
function takersOf(state: Work, spec: TaskSpec): string[] {
  const team = candidatesFor(state, { spec }).map(({ name }) => name);
  return team.length > 0 ? team : [engineerOf(state, { spec })?.name ?? ANYONE];
}

const isAgent = ({ settings }: Work, name: string) =>
  name === DESIGNER || programOf(settings, name) !== undefined;

/** Those that cost money, as an agent may take them. */
export const tasksForAgents = (state: Work, specs: TaskSpec[]) =>
  specs.filter((spec) => takersOf(state, spec).some((name) => isAgent(state, name)));

/** A sentence for each group that shares some of the tasks. `pace` is said of agents. */
export function describeWhoWorks(state: Work, specs: TaskSpec[], pace: string): string[] {
  const groups = new Map<string, { names: string[]; tasks: string[] }>();
  for (const spec of specs.filter(({ doneBy }) => doneBy === 'agent')) {
    const names = takersOf(state, spec);
    const tasks = groups.get(names.join())?.tasks ?? [];
    groups.set(names.join(), { names, tasks: [...tasks, spec.id] });
  }
  const drawn = groups.get(DESIGNER)?.tasks.length;
  groups.delete(DESIGNER);

  const lines = [...groups.values()].map(({ names, tasks }) => {
    const [verb, agents] = [
      names.length > 1 ? 'share' : 'does',
      names.filter((name) => isAgent(state, name)),
    ];
    const isSimulated = agents.some(
      (name) => programOf(state.settings, name)?.kind === 'simulator',
    );
    const work = groups.size === 1 ? 'the work' : `${count(tasks.length, 'task')} (${some(tasks)})`;
    const label = isSimulated ? ' (simulated: no real agent runs)' : '';
    return `${listed(names)} ${verb} ${work}${label}${agents.length > 0 ? `, ${pace}` : ''}.`;
  });
  return drawn ? [...lines, `The Designer draws studies for ${count(drawn, 'task')}.`] : lines;
}
