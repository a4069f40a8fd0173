import type { JobInput } from '@bloom/contracts';
import type { ConverseReply } from '../replies.ts';
import { excerpt, labelled } from './label.ts';

type Input = JobInput<'Converse'>;

const ASKING = /[?？؟]$/;
const CLOSING = /^(?:please )?(archive|delete)(?: (?:it|this|(?:this|the) project))?[.!]?$/i;
const SET = /^(?:please )?set ([\w.]+) to (.+)$/is;
const CHANGE = /^(?:please |also )*(?:add|change|drop|make|remove|use)\s/i;
/** These ask for a change only of something that is being shown. */
const EDIT =
  /^(?:please |also )*(?:also|include|leave out|mention|move|put|rename|replace|reword|show|split)\s/i;
const APPROVING = /\b(?:accept|agree|approv|go ahead|lgtm|make it so|as it (?:is|stands))/i;

const sorted = (intent: ConverseReply['intent'], reply: string, rest?: Partial<ConverseReply>) => ({
  intent,
  question: null,
  answer: null,
  settings: [],
  reply: labelled(reply),
  ...rest,
});

/** Goes by the first word and the last mark. It understands nothing, so it never answers a question. */
export function fakeAnswer({ message, questions, about, status, mayChange }: Input): ConverseReply {
  const said = message.trim();
  const quoted = `“${excerpt(said)}”`;
  const tellStatus = () =>
    sorted('question', `Answering ${quoted} takes a real model. As things stand:\n\n${status}`);
  if (ASKING.test(said)) return tellStatus();

  const [, key, value] = SET.exec(said) ?? [];
  if (key && value)
    return sorted('configure', `You want to set ${key}.`, { settings: [{ key, value }] });
  const closing = CLOSING.exec(said)?.[1]?.toLowerCase();
  if (closing === 'archive' || closing === 'delete')
    return sorted(closing, `You want to ${closing} this project.`);

  const addressed = questions.filter(({ id }) => id === about);
  const open = addressed.length > 0 ? addressed : questions.filter(({ type }) => type !== 'todo');
  const [approval, another] = open.filter(({ type }) => type === 'approval');
  const askBack = (how: string) =>
    sorted('unclear', `Understanding ${quoted} takes a real model. ${how}`);
  if (approval) {
    const isChange = (CHANGE.test(said) || EDIT.test(said)) && !APPROVING.test(said);
    return isChange && !another
      ? sorted('change', `I will revise it for ${quoted}.`, { question: approval.id })
      : askBack('Do you approve? Answer `yes`, `no`, or `no: what to change`.');
  }
  if (CHANGE.test(said)) {
    return mayChange
      ? sorted('change', `I will work out a proposal for ${quoted}.`)
      : sorted('question', 'This plan is kept in files. Edit tasks.yaml.');
  }
  return open.length > 0
    ? askBack('If it answers a question, give that answer with `bloom answer`.')
    : tellStatus();
}

export function fakeMilestoneSummary({ tasks }: JobInput<'ReviewMilestone'>): string {
  const missing = tasks.filter(({ status }) => status !== 'done');
  const lines = missing.map(({ title, status }) => ` ${title} is ${status}.`);
  return labelled(
    `Delivered: ${tasks.length - missing.length} of ${tasks.length}.${lines.join('')}`,
  );
}
