import { z } from 'zod';
import { ProjectId } from './names.ts';

/** A chat, by its channel (`telegram`) and that service's own id for it. */
export const ChatAddress = z.object({ channel: z.string(), id: z.string().min(1).max(100) });
export type ChatAddress = z.infer<typeof ChatAddress>;

/** Each includes those before it. */
export const Hearing = z.enum(['questions', 'milestones', 'everything']);
export type Hearing = z.infer<typeof Hearing>;

const project = { project: ProjectId };

export const chatCommands = {
  /** `user` is the service's id for the one person in a private chat, and null in a group. */
  OpenChat: z.object({ address: ChatAddress, user: z.string().nullable() }),
  /** `since` is the position after which the chat has missed the project's news. */
  SwitchChat: z.object({ ...project, since: z.int().optional() }),
  BindChat: z.object(project),
  UnbindChat: z.object(project),
  SetHearing: z.object({ hears: Hearing }),
  /** The service gave a group a new id. */
  MoveChat: z.object({ to: ChatAddress }),
  InheritChat: z.object({
    address: ChatAddress,
    /** The projects that a group is told of, each with the account that brought it there. */
    projects: z.array(z.object({ ...project, by: z.string() })),
    active: ProjectId.nullable(),
    bound: z.boolean(),
    hears: Hearing,
  }),
};
