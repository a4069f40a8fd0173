import type { Decider, Event, EventData, Input, Refusal } from '@bloom/contracts';
import { produce } from 'immer';
import { evolveJobs } from '../kernel/jobs.ts';
import type { CommandRule, Process } from '../kernel/process.ts';
import { EventRecorder, refuse } from '../kernel/recorder.ts';
import { evolveBudget } from '../records/budget/state.ts';
import { evolveConversation } from '../records/conversation/conversation.ts';
import { evolvePlan, evolveRuns } from '../records/plan/state.ts';
import { evolveProject } from '../records/project/state.ts';
import { evolveQuestions } from '../records/questions/questions.ts';
import { evolveBases } from '../work/bases/state.ts';
import { evolveDelivery } from '../work/delivery/state.ts';
import { evolveRan } from '../work/history/labels.ts';
import { evolveHistory } from '../work/history/state.ts';
import { evolveTasks } from '../work/tasks/evolve.ts';
import { evolveWorkspaces } from '../work/workspaces/evolve.ts';
import { admit } from './access.ts';
import { advance } from './advance.ts';
import { initialState, type ProjectState } from './state.ts';

/** A command records what happened. The processes then ask for whatever should follow. */
export function projectOf(processes: readonly Process<ProjectState>[]): Decider<ProjectState> {
  function evolve(before: ProjectState, event: Event, time: string): ProjectState {
    if (event.type === 'ProjectDeleted') return afterDeletion(before.id, event.data);
    return produce(before, (state) => {
      evolveJobs(state, before, event, time);
      for (const evolvePart of PARTS) evolvePart(state, event, before, time);
      for (const process of processes) process.evolve?.(state, event, before, time);
    });
  }

  function decide(state: ProjectState, { command, actor, now }: Input): Event[] | Refusal {
    const recorder = new EventRecorder(state, now, evolve, (...heard) => {
      for (const process of processes) process.on?.(...heard);
    });
    const { type, data } = command;
    const rule = processes.find(({ commands }) => commands?.[type])?.commands?.[type];
    if (!rule) return refuse('invalid', `A project takes no ${type}.`);
    const refusal =
      admit(state, command, actor) ??
      (rule as CommandRule<ProjectState, unknown>)(recorder, data, actor);
    if (refusal) return refusal;
    advance(recorder, processes);
    if (command.type !== 'Tick') return recorder.events;
    const settled = recorder.events.length;
    for (const process of processes) process.tick?.(recorder, command.data);
    if (recorder.events.length > settled) advance(recorder, processes);
    return recorder.events;
  }

  return {
    initialState,
    evolve,
    decide,
    effects: (state, event) =>
      processes.flatMap((process) => process.effects?.(state, event) ?? []),
    probes: (state) =>
      state.archived ? [] : processes.flatMap((process) => process.probes?.(state) ?? []),
  };
}

/** The records and the work. Each process's own part is folded after these. */
const PARTS: NonNullable<Process<ProjectState>['evolve']>[] = [
  evolveProject,
  evolveQuestions,
  evolveConversation,
  evolvePlan,
  evolveRuns,
  evolveBudget,
  evolveDelivery,
  evolveTasks,
  evolveBases,
  evolveWorkspaces,
  evolveHistory,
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
