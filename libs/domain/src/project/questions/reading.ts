import type { Refusal } from '@bloom/contracts';
import { refuse } from '../../kernel/refusals.ts';
import type { Question } from './state.ts';

/** An answer as the rules need it: the choice that was made, and whatever was said with it. */
export interface Reading {
  choice: string;
  detail: string;
}

const YES = /^(y|yes|yep|ok|okay|approved?|allow|lgtm|looks good|go ahead)$/i;
const NO = /^(n|no|nope|deny|reject)$/i;
const POLITE = /^(.{1,10}?)[\s,.:;!–—-]+(?:please|thanks|thank you)$/i;

const plain = (text: string) => text.trim().replace(/[.!\s]+$/, '');
const same = (a: string, b: string) => a.normalize().toLowerCase() === b.normalize().toLowerCase();

/** "Yes please" and "no, thanks" say no more than "yes" and "no". */
function withoutCourtesy(text: string): string {
  const word = POLITE.exec(plain(text))?.[1] ?? '';
  return YES.test(word) || NO.test(word) ? word : text;
}

export function readAnswer(question: Question, text: string): Reading | Refusal {
  const { type, choices, purpose } = question;
  if (type === 'open') return { choice: '', detail: text };

  const said = withoutCourtesy(text);
  const [, first = said, detail = ''] =
    /^(.*?)(?:[:,;\n]|\.\s|\s[-–—]\s)\s*(.*)$/s.exec(said) ?? [];
  const word = plain(first);
  if (type === 'choice') {
    const whole = choices.find((choice) => choice === text) ?? choices.find((c) => same(c, text));
    if (whole) return { choice: whole, detail: '' };
    // Bloom's own choices take advice after them, as in "retry: use the other library".
    // "verify: make test" is as plain as "change verify: make test".
    const isNamed = (choice: string) => same(choice, word) || same(choice, `change ${word}`);
    const named = purpose.kind !== 'asked' && choices.find(isNamed);
    if (named) return { choice: named, detail };
  } else {
    const [yes = 'yes', no = 'no'] = choices;
    if (choices.includes('always') && same(word, 'always')) return { choice: 'always', detail };
    // An approval of one among several, such as a study.
    const named = plain(text).replace(/^study /i, '');
    const one = type === 'approval' && choices.slice(2).find((choice) => same(choice, named));
    if (one) return { choice: one, detail: '' };
    if (NO.test(word)) return { choice: no, detail };
    if (type !== 'approval' && YES.test(word)) return { choice: yes, detail };
    // "Yes, but drop R3" is a request for changes. Only a plain yes approves.
    if (type === 'approval') {
      const approves = YES.test(word) && plain(detail) === '';
      return approves ? { choice: yes, detail: '' } : { choice: no, detail: text };
    }
  }
  return refuse('invalid', `"${text}" is not among the choices: ${choices.join(', ')}.`);
}

/** Of an approval: the text was neither a yes nor a no. */
export const isUnrelated = ({ choice, detail }: Reading, text: string) =>
  choice === 'no' && detail === text;

/** "80", "$80", "1,000" or "5m". */
export function readAmount(text: string): number | null {
  const match = /^\$?\s*((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)\s*([km]?)$/i.exec(text.trim());
  if (!match) return null;
  const [, digits = '', unit = ''] = match;
  return Number(digits.replaceAll(',', '')) * ({ k: 1e3, m: 1e6 }[unit.toLowerCase()] ?? 1);
}
