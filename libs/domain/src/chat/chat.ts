import {
  type Actor,
  aggregates,
  type CommandData,
  type EventData,
  type Refusal,
} from '@bloom/contracts';
import { deciderOf, evolverOf } from '../kernel/decider.ts';
import { send } from '../kernel/process.ts';
import { evolveBy, type Recorder, refuse } from '../kernel/recorder.ts';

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

function switchTo(recorder: Recorder<ChatState>, data: CommandData<'SwitchChat'>, { id }: Actor) {
  const { state } = recorder;
  if (state.active === data.project) return;
  const joins = state.user === null && !hasJoined(state, data.project);
  if (joins && state.projects.length >= MAX_PROJECTS) {
    return refuse('conflict', `A group may hold at most ${MAX_PROJECTS} projects. Unbind one.`);
  }
  if (state.bound) return whyFixed(state);
  if (joins) recorder.emit('ChatJoined', { ...data, by: id });
  recorder.emit('ChatSwitched', { project: data.project });
}

function bind(recorder: Recorder<ChatState>, { project }: { project: string }, actor: Actor) {
  const { user, bound, active, projects } = recorder.state;
  if (user !== null) {
    return refuse('invalid', 'A private chat hears all your projects. Bind a group or a channel.');
  }
  if (bound && active === project) return;
  if (projects.some(({ by }) => by !== actor.id)) {
    return refuse('forbidden', "Someone else's project is here. Its owner must unbind it first.");
  }
  const refusal = switchTo(recorder, { project }, actor);
  if (refusal) return refusal;
  for (const other of projects.filter((each) => each.project !== project))
    recorder.emit('ChatLeft', { project: other.project });
  recorder.emit('ChatBound', { project });
}

/**
 * One chat: where its messages go, and what it hears. A private chat hears every project of its
 * person's, and a group those that were brought to it. Membership is each project's to judge.
 */
export const chat = deciderOf<ChatState>({
  name: 'A chat',
  initialState,
  evolve: evolverOf(evolveChat),

  commands: {
    OpenChat(recorder, data) {
      if (!recorder.state.address) recorder.emit('ChatOpened', data);
    },
    SwitchChat: switchTo,
    BindChat: bind,
    UnbindChat(recorder, data, { id }) {
      const joined = recorder.state.projects.find(({ project }) => project === data.project);
      if (joined?.by === id) recorder.emit('ChatLeft', data);
      else if (joined) return refuse('forbidden', "Only the project's owner can do that.");
    },
    SetHearing(recorder, data) {
      if (recorder.state.hears !== data.hears) recorder.emit('HearingSet', data);
    },
    MoveChat(recorder, { to }) {
      const { address, user, ...contents } = recorder.state;
      if (address) recorder.emit('ChatMoved', { ...contents, address: to });
    },
    InheritChat(recorder, data) {
      if (recorder.state.projects.length === 0) recorder.emit('ChatInherited', data);
    },
  },

  effects: (_, { type, data }) =>
    type === 'ChatMoved' ? send(aggregates.chat(data.address), 'InheritChat', data) : [],
});
