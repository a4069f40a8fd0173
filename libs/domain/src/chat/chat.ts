import {
  aggregates,
  type CommandData,
  type Decider,
  type Event,
  type EventData,
  type Refusal,
} from '@bloom/contracts';
import { send } from '../kernel/process.ts';
import { evolveBy, evolverOf, refuse } from '../kernel/recorder.ts';

const MAX_PROJECTS = 100;

export interface ChatState extends Omit<EventData<'ChatInherited'>, 'address'> {
  address: EventData<'ChatOpened'>['address'] | null;
  user: string | null;
}

const initialState = (): ChatState => ({
  address: null,
  user: null,
  projects: [],
  active: null,
  bound: false,
  hears: 'milestones',
});

const evolveChat = evolveBy<ChatState>({
  ChatOpened: (fields) => fields,
  ChatInherited: (fields) => fields,
  HearingSet: (fields) => fields,
  ChatJoined: ({ project, by }, { projects }) => ({ projects: [...projects, { project, by }] }),
  ChatLeft(left, state) {
    const projects = state.projects.filter(({ project }) => project !== left.project);
    if (state.active !== left.project) return { projects };
    return { projects, active: projects.at(-1)?.project ?? null, bound: false };
  },
  ChatSwitched: ({ project }) => ({ active: project }),
  ChatBound: () => ({ bound: true }),
  ChatMoved: initialState,
});

export const hasJoined = ({ projects }: ChatState, id: string) =>
  projects.some(({ project }) => project === id);

/** Why the chat cannot turn to another project, if it cannot. */
export const whyFixed = ({ bound }: ChatState): Refusal | undefined =>
  bound ? refuse('conflict', 'This chat is bound to one project. Unbind it first.') : undefined;

function switchTo(state: ChatState, data: CommandData<'SwitchChat'>, by: string) {
  const { project } = data;
  if (state.active === project) return [];
  const switched: Event = { type: 'ChatSwitched', data: { project } };
  if (state.user !== null || hasJoined(state, project)) return whyFixed(state) ?? [switched];
  if (state.projects.length >= MAX_PROJECTS) {
    return refuse('conflict', `A group may hold at most ${MAX_PROJECTS} projects. Unbind one.`);
  }
  return whyFixed(state) ?? [{ type: 'ChatJoined', data: { ...data, by } } as const, switched];
}

function bind(state: ChatState, project: string, by: string): Event[] | Refusal {
  if (state.user !== null) {
    return refuse('invalid', 'A private chat hears all your projects. Bind a group or a channel.');
  }
  if (state.bound && state.active === project) return [];
  if (state.projects.some((each) => each.by !== by)) {
    return refuse('forbidden', "Someone else's project is here. Its owner must unbind it first.");
  }
  const switched = switchTo(state, { project }, by);
  if (!Array.isArray(switched)) return switched;
  const others = state.projects.filter((each) => each.project !== project);
  return [
    ...switched,
    ...others.map(({ project }): Event => ({ type: 'ChatLeft', data: { project } })),
    { type: 'ChatBound', data: { project } },
  ];
}

/**
 * One chat: where its messages go, and what it hears. A private chat hears every project of its
 * person's, and a group those that were brought to it. Membership is each project's to judge.
 */
export const chat: Decider<ChatState> = {
  initialState,
  evolve: evolverOf(evolveChat),

  decide(state, { command: { type, data }, actor }) {
    switch (type) {
      case 'OpenChat':
        return state.address ? [] : [{ type: 'ChatOpened', data }];
      case 'SwitchChat':
        return switchTo(state, data, actor.id);
      case 'BindChat':
        return bind(state, data.project, actor.id);
      case 'UnbindChat': {
        const joined = state.projects.find(({ project }) => project === data.project);
        if (!joined) return [];
        if (joined.by === actor.id) return [{ type: 'ChatLeft', data }];
        return refuse('forbidden', "Only the project's owner can do that.");
      }
      case 'SetHearing':
        return state.hears === data.hears ? [] : [{ type: 'HearingSet', data }];
      case 'MoveChat': {
        const { address, user, ...contents } = state;
        return address ? [{ type: 'ChatMoved', data: { ...contents, address: data.to } }] : [];
      }
      case 'InheritChat':
        return state.projects.length > 0 ? [] : [{ type: 'ChatInherited', data }];
      default:
        return refuse('invalid', `A chat takes no ${type}.`);
    }
  },

  effects: (_, { type, data }) =>
    type === 'ChatMoved' ? [send(aggregates.chat(data.address), 'InheritChat', data)] : [],
};
