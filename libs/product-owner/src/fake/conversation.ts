import type { JobInput } from '@bloom/contracts';
import type { ConverseReply } from '../replies.ts';
import { excerpt, labelled } from './label.ts';

const CLOSING = /^(?:please )?(archive|delete)(?: (?:it|this|(?:this|the) project))?[.!]?$/i;
const SET = /^(?:please )?set ([\w.]+) to (.+)$/is;
const CHANGE = /^(?:please |also )*(?:add|change|drop|make|remove|use)\s/i;

/** Goes by the first word alone. */
export function fakeAnswer(input: JobInput<'Converse'>): ConverseReply {
  const said = input.conversation.findLast(({ author }) => author === 'owner')?.text.trim() ?? '';
  const [, key, value] = SET.exec(said) ?? [];
  if (!key || !value) return { ...sort(said, input), settings: [] };
  return {
    intent: 'configure',
    settings: [{ key, value }],
    reply: labelled(`You want to set ${key}.`),
  };
}

function sort(
  said: string,
  { status, mayChange }: JobInput<'Converse'>,
): Omit<ConverseReply, 'settings'> {
  const closing = CLOSING.exec(said)?.[1]?.toLowerCase();
  if (closing === 'archive' || closing === 'delete')
    return { intent: closing, reply: labelled(`You want to ${closing} this project.`) };
  if (!CHANGE.test(said)) {
    const reply = `Answering “${excerpt(said)}” takes a real model. As things stand:\n\n${status}`;
    return { intent: 'question', reply: labelled(reply) };
  }
  return mayChange
    ? { intent: 'change', reply: labelled(`I will work out a proposal for “${excerpt(said)}”.`) }
    : { intent: 'question', reply: labelled('This plan is kept in files. Edit tasks.yaml.') };
}

export function fakeMilestoneSummary({ tasks }: JobInput<'ReviewMilestone'>): string {
  const missing = tasks.filter(({ status }) => status !== 'done');
  const lines = missing.map(({ title, status }) => ` ${title} is ${status}.`);
  return labelled(
    `Delivered: ${tasks.length - missing.length} of ${tasks.length}.${lines.join('')}`,
  );
}
