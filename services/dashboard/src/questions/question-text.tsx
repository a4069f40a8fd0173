import { lazy, Suspense } from 'react';
import type { Question } from '../api/resources.ts';
import { Disclosure } from '../controls/fold.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { inPageWords } from '../controls/page-words.ts';
import { Loading } from '../controls/states.tsx';

const ShortPatch = lazy(() => import('../diffs/short-patch.tsx'));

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

const QUOTED_PATCH = /\n(`{3,})\n(diff --git [^]*?)\n\1(?:\n|$)/;

export function QuestionText({ question }: { question: Question }) {
  const words = wordsOf(question);
  const quoted =
    ['change', 'sign_off', 'stuck'].includes(question.purpose) && QUOTED_PATCH.exec(words);
  if (!quoted) return <Markdown text={words} />;
  return (
    <>
      <Markdown text={words.slice(0, quoted.index)} />
      <Disclosure summary="What differs">
        <Suspense fallback={<Loading />}>
          <ShortPatch patch={quoted[2] ?? ''} />
        </Suspense>
      </Disclosure>
      <Markdown text={words.slice(quoted.index + quoted[0].length)} />
    </>
  );
}
