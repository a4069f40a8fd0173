import {
  type AgentProgram,
  DESIGNER,
  EXTERNAL,
  modelFor,
  programOf,
  type ProjectSettings,
  roleOfKind,
} from '@bloom/contracts';
import type { Task, WithTasks } from './state.ts';

/** The steps that take one of the project's `max_agents` slots, with the job of each. */
export const AGENT_STEPS = {
  cut: 'CutWorkspace',
  setup: 'RunSetup',
  turn: 'RunTurn',
  draw: 'DrawStudies',
} as const;
export type AgentStep = keyof typeof AGENT_STEPS;

/** Who does a task. The rules ask what it does, and never who it is. */
export interface Engineer {
  name: string;
  /** Its own part of a task's way. */
  steps: readonly AgentStep[];
  /** What takes its turns. Unset if it has none, or the settings have no agent of that name. */
  program?: AgentProgram;
  /** Tasks of one lane take turns. */
  lane?: string;
  /** Whose account pays, and so whose limits apply. */
  provider: string;
}

/** A task, perhaps of a plan that is only a draft. */
export type Planned = Pick<Task, 'spec' | 'assignedTo'>;

/** Null leaves the task to people and outside agents. */
export const engineerOf = (
  { settings }: Pick<WithTasks, 'settings'>,
  task: Planned,
): Engineer | null => designerOf(settings, task) ?? agentOf(settings, task);

export const providerOf = (agent: string, program: AgentProgram | undefined) =>
  program?.kind === 'claude-code' ? program.kind : agent;

export const noSuchAgent = (name: string) =>
  `There is no agent "${name}". Add it under \`agents:\` in the config.`;

/** By name, since the name that started a task is what makes it a deliverable. */
const stepsOf = (name: string): AgentStep[] =>
  name === DESIGNER ? ['draw'] : ['cut', 'setup', 'turn'];

/** A design task is the Designer's, unless someone else was named for it. */
function designerOf(settings: ProjectSettings, task: Planned): Engineer | undefined {
  const name = task.assignedTo ?? task.spec.agent ?? task.spec.agentName ?? DESIGNER;
  const model = modelFor(settings, 'designer');
  if (!model || roleFor(task) !== 'designer' || name !== DESIGNER) return;
  return { name, steps: stepsOf(name), provider: model.provider };
}

function agentOf(settings: ProjectSettings, { assignedTo, spec }: Planned): Engineer | null {
  const configured = (name: string | undefined) =>
    name && programOf(settings, name) ? name : undefined;
  const name =
    configured(assignedTo) ?? spec.agent ?? configured(spec.agentName) ?? settings.defaultAgent;
  if (name === EXTERNAL || assignedTo === EXTERNAL) return null;
  if (assignedTo && isPerson(settings, assignedTo)) return null;
  const program = programOf(settings, name);
  const label = assignedTo ?? spec.agentName;
  return {
    name,
    steps: stepsOf(name),
    program,
    lane: configured(label) ? undefined : label,
    provider: providerOf(name, program),
  };
}

export const peopleOf = (settings: ProjectSettings) =>
  settings.collaborators.filter(({ name }) => !programOf(settings, name));

export const isPerson = (settings: ProjectSettings, name: string) =>
  peopleOf(settings).some((person) => person.name === name);

export const roleFor = ({ spec }: Planned) => roleOfKind(spec.kind);
