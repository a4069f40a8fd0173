import type { Decider, EventData } from '@bloom/contracts';
import { deciderOf, evolverOf } from '../kernel/decider.ts';
import { evolveJobs } from '../kernel/jobs.ts';
import type { Evolve } from '../kernel/recorder.ts';
import { evolveBudget } from '../records/budget/state.ts';
import { evolveConversation } from '../records/conversation/conversation.ts';
import { evolveMemories } from '../records/memory/memory.ts';
import { evolvePlan, evolveRuns } from '../records/plan/state.ts';
import { evolveProject } from '../records/project/state.ts';
import { evolveQuestions } from '../records/questions/questions.ts';
import { evolveBases } from '../work/bases/state.ts';
import { evolveDelivery } from '../work/delivery/state.ts';
import { evolveRan } from '../work/history/labels.ts';
import { evolveReverts } from '../work/history/reverts.ts';
import { evolveHistory } from '../work/history/state.ts';
import { countForDependents, evolveTask, evolveTasks } from '../work/tasks/evolve.ts';
import { taskNamed } from '../work/tasks/state.ts';
import { evolveWorkspaces } from '../work/workspaces/state.ts';
import { admit } from './access.ts';
import { advance } from './advance.ts';
import { initialState, type ProjectProcess, type ProjectState } from './state.ts';

/** A command records what happened. The processes then ask for whatever should follow. */
export function projectOf(processes: readonly ProjectProcess[]): Decider<ProjectState> {
  const fold = evolverOf<ProjectState>((state, event, before, time) => {
    const at = [event, before, time] as const;
    for (const part of PARTS) part(state, ...at);
    const task = taskNamed(state, event, before);
    if (task) evolveTask(task, ...at);
    for (const process of processes) {
      process.evolve?.(state, ...at);
      if (task) process.evolveTask?.(task, ...at);
    }
    if (task) countForDependents(state, task, before);
  });

  return deciderOf<ProjectState>({
    name: 'A project',
    initialState,
    evolve: (before, event, time) =>
      event.type === 'ProjectDeleted'
        ? afterDeletion(before.id, event.data)
        : fold(before, event, time),
    commands: Object.fromEntries(
      processes.flatMap(({ commands = {} }) => Object.entries(commands)),
    ),
    admit,
    react: (...heard) => processes.forEach(({ on }) => on?.(...heard)),
    advance(recorder, { type, data }) {
      advance(recorder, processes);
      if (type !== 'Tick') return;
      const settled = recorder.events.length;
      for (const { tick } of processes) tick?.(recorder, data);
      if (recorder.events.length > settled) advance(recorder, processes);
    },
    effects: (state, event) => processes.flatMap(({ effects }) => effects?.(state, event) ?? []),
    probes: (state) =>
      state.archived ? [] : processes.flatMap(({ probes }) => probes?.(state) ?? []),
  });
}

/** The records and the work. Each process's own part is folded after these. */
const PARTS: Evolve<ProjectState>[] = [
  evolveJobs,
  evolveProject,
  evolveQuestions,
  ({ conversation }, ...at) => evolveConversation(conversation, ...at),
  ({ plan }, ...at) => evolvePlan(plan, ...at),
  evolveRuns,
  evolveMemories,
  ({ budget }, ...at) => evolveBudget(budget, ...at),
  ({ delivery }, ...at) => evolveDelivery(delivery, ...at),
  evolveTasks,
  evolveBases,
  evolveWorkspaces,
  ({ history }, ...at) => evolveHistory(history, ...at),
  evolveReverts,
  evolveRan,
];

function afterDeletion(id: string, { owner, counts }: EventData<'ProjectDeleted'>): ProjectState {
  const state = initialState(id);
  state.owner = owner;
  state.jobs.requested = counts.jobs;
  state.delivery.offers = counts.offers;
  state.questions.asked = counts.questions;
  return state;
}
