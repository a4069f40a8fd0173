import type { JobInput } from '@bloom/contracts';
import { excerpt, labelled } from './label.ts';

export function fakeAnswer({ conversation, status }: JobInput<'Converse'>): string {
  const said = conversation.findLast(({ author }) => author === 'owner')?.text ?? '';
  return labelled(`Answering “${excerpt(said)}” takes a real model. As things stand:\n\n${status}`);
}

export function fakeMilestoneSummary({ tasks }: JobInput<'ReviewMilestone'>): string {
  const missing = tasks.filter(({ status }) => status !== 'done');
  const lines = missing.map(({ title, status }) => ` ${title} is ${status}.`);
  return labelled(
    `Delivered: ${tasks.length - missing.length} of ${tasks.length}.${lines.join('')}`,
  );
}
