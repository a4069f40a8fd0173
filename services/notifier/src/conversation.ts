import type { Channel } from './channel.ts';

/** The project's own conversation, which `bloom chat` and the API show. It takes every level. */
export const conversation: Channel = {
  name: 'the conversation',
  deliver: ({ text }, job) => job.report('conversation', { type: 'PostNotice', data: { text } }),
};
