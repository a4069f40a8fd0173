import { z } from 'zod';
import { chatCommands } from '../chat.ts';
import { ProjectId } from '../names.ts';
import { event } from './definition.ts';

const { OpenChat, SwitchChat, SetHearing, InheritChat } = chatCommands;
const project = { project: ProjectId };

export const chatEvents = {
  ChatOpened: event('Someone whom Bloom knows spoke in a chat for the first time.', OpenChat.shape),
  ChatJoined: event('A group is told of a project from now on.', {
    ...SwitchChat.shape,
    by: z.string(),
  }),
  ChatLeft: event('A group is no longer told of a project, nor bound to it.', project),
  ChatSwitched: event("The chat's messages go to another project.", project),
  ChatBound: event('A group belongs to one project.', project),
  HearingSet: event('A chat chose what it hears.', SetHearing.shape),
  ChatMoved: event('A group got a new id, and hands on what it had.', InheritChat.shape),
  ChatInherited: event('A group took over what it had under its old id.', InheritChat.shape),
};
