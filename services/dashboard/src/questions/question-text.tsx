import type { Question } from '../api/resources.ts';
import { Markdown } from '../controls/markdown.tsx';
import { inPageWords } from '../controls/page-words.ts';

const TYPES: Record<Question['type'], string> = {
  approval: 'Approval',
  permission: 'Permission',
  choice: 'Choice',
  yes_no: 'Question',
  open: 'Question',
  todo: 'To do',
};

const PURPOSES: Record<string, string> = {
  proposal: 'Change of plan',
  change: 'Change to merge',
  decision: 'Decision',
  confirm: 'Confirmation',
  blocked: 'Blocked',
  stuck: 'Stuck',
  budget: 'Budget',
  daily_budget: 'Budget',
  hosts: 'Network access',
  failed: 'Failing requirement',
  rewording: 'Change of requirement',
};

export const kindOf = ({ type, purpose }: Question) => PURPOSES[purpose] ?? TYPES[type];

/** Named only where it is an agent, whose words must not pass for Bloom's own. */
export const Asker = ({ question: { askedBy } }: { question: Question }) =>
  askedBy !== 'bloom' && askedBy !== 'product-owner' && <small>asked by {askedBy}</small>;

/** Bloom opens with "add-tax (Add tax) is…". The card has the task's title above already. */
export function wordsOf({ text, task, purpose }: Question): string {
  if (purpose === 'asked' || purpose === 'consent') return text;
  const named = /^(\S+) \((.+?)\)(?= is (?:ready for you|stuck|blocked|cancelled)|: Waiting for )/;
  const short = inPageWords(text).replace(named, (_, id, title) =>
    id === task ? 'It' : `“${title}”`,
  );
  return task ? short.replace(`${task} is ready for you.`, 'It is ready for you.') : short;
}

export const QuestionText = ({ question }: { question: Question }) => (
  <Markdown text={wordsOf(question)} />
);
