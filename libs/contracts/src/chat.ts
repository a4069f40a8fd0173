import { z } from 'zod';
import { event } from './events/definition.ts';
import { ProjectId } from './names.ts';

export const ChannelName = z.enum(['telegram', 'slack', 'discord']);
export type ChannelName = z.infer<typeof ChannelName>;

/** A chat, by its channel (`telegram`) and that service's own id for it. */
export const ChatAddress = z.object({ channel: z.string(), id: z.string().min(1).max(100) });
export type ChatAddress = z.infer<typeof ChatAddress>;

/** Each includes those before it. */
export const Hearing = z.enum(['questions', 'milestones', 'everything']);
export type Hearing = z.infer<typeof Hearing>;

const project = { project: ProjectId };
/** `user` is the service's id for the one person in a private chat, and null in a group. */
const opening = { address: ChatAddress, user: z.string().nullable() };
/** `since` is the position after which the chat has missed the project's news. */
const joining = { ...project, since: z.int().optional() };
const contents = {
  /** The projects that a group is told of, each with the account that brought it there. */
  projects: z.array(z.object({ ...project, by: z.string() })),
  active: ProjectId.nullable(),
  bound: z.boolean(),
  hears: Hearing,
};

export const chatCommands = {
  OpenChat: z.object(opening),
  SwitchChat: z.object(joining),
  BindChat: z.object(project),
  UnbindChat: z.object(project),
  SetHearing: z.object({ hears: Hearing }),
  /** The service gave a group a new id. */
  MoveChat: z.object({ to: ChatAddress }),
  InheritChat: z.object({ address: ChatAddress, ...contents }),
};

export const chatEvents = {
  ChatOpened: event('Someone whom Bloom knows spoke in a chat for the first time.', opening),
  ChatJoined: event('A group is told of a project from now on.', { ...joining, by: z.string() }),
  ChatLeft: event('A group is no longer told of a project, nor bound to it.', project),
  ChatSwitched: event("The chat's messages go to another project.", project),
  ChatBound: event('A group belongs to one project.', project),
  HearingSet: event('A chat chose what it hears.', { hears: Hearing }),
  ChatMoved: event('A group got a new id, and hands on what it had.', {
    address: ChatAddress,
    ...contents,
  }),
  ChatInherited: event('A group took over what it had under its old id.', {
    address: ChatAddress,
    ...contents,
  }),
};
