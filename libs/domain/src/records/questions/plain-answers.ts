// The answers that need no model. Whatever else a person writes is for the Product Owner to read.
import type { Answer } from '../../kernel/process.ts';
import type { Question } from './questions.ts';

export type PlainAnswer = Omit<Answer, 'by'>;

/** As in "retry: use the other library". */
export const inWords = ({ choice, detail }: PlainAnswer) =>
  [choice, detail].filter(Boolean).join(': ');

const APPROVALS =
  '(?:i |we )?(?:approved?|accept(?:ed)?|agreed?|allow|confirm(?:ed)?)|lgtm|ship it|go ahead|go for it|proceed';
const YESES = 'y|yes|yep|yeah|yup|do it';
/** These approve what was just asked. After an explanation, they may only say that it was understood. */
const ACKNOWLEDGEMENTS =
  '(?:(?:it|this|that|all) )?(?:looks|sounds) (?:good|great|fine|right)(?: to me)?|all good|sgtm|ok|okay|sure|perfect|\\+1|👍|✅|👌';
const REFUSALS = '(?:i |we )?(?:declined?|reject(?:ed)?|deny)|n|no|nope|👎';
const COURTESIES = 'please|thanks|thank you|great|good|fine|and|it|this|that';

const anyOf = (...lists: string[]) => new RegExp(`(?<= )(?:${lists.join('|')}) `, 'gu');
const PATTERNS = {
  approval: anyOf(APPROVALS),
  yes: anyOf(APPROVALS, YESES),
  acknowledgement: anyOf(APPROVALS, YESES, ACKNOWLEDGEMENTS),
  no: anyOf(REFUSALS),
};
const COURTESY = anyOf(COURTESIES);

const trimmed = (text: string) => text.trim().replace(/[.!\s]+$/, '');
const same = (a: string, b: string) => a.normalize().toLowerCase() === b.normalize().toLowerCase();

export const endsInQuestion = (text: string) => /[?？؟][\s!)"'”]*$/.test(text.slice(-20));

/** Whether the text holds such words, and beside them only courtesies and the name of what is asked about. */
export function saysOnly(kind: keyof typeof PATTERNS, { text: asked }: Question, text: string) {
  if (text.length > 200) return false;
  const subjects = new Set(asked.toLowerCase().match(/\b(?:prd|plan|change|decision)\b/g));
  const words = ` ${text.toLowerCase()} `
    .replace(/[\u{1F3FB}-\u{1F3FF}]|\uFE0F/gu, '')
    .replace(/\p{Extended_Pictographic}/gu, ' $& ')
    .replace(/[\s.,;:!–—-]+/g, ' ')
    .replace(/ (?:the|this) (\w+)(?= )/g, (all, noun: string) => (subjects.has(noun) ? '' : all));
  const rest = words.replace(PATTERNS[kind], '');
  return rest !== words && rest.replace(COURTESY, '').trim() === '';
}

export function plainAnswer(question: Question, text: string): PlainAnswer | undefined {
  const { type, choices, purpose } = question;
  if (type === 'open') return { choice: '', detail: text };
  const [, first = text, mark = '', detail = ''] =
    /^(.*?)([:,;\n]|\.\s|\s[-–—]\s)\s*(.*)$/s.exec(text) ?? [];
  const word = trimmed(first);

  const named = type === 'approval' ? trimmed(text).replace(/^study /i, '') : text;
  const whole = choices.find((choice) => choice === text) ?? choices.find((c) => same(c, named));
  if (whole) return { choice: whole, detail: '' };
  if (type === 'choice') {
    // An agent's choices may all be wrong, and it can read whatever is said instead.
    if (
      purpose.kind === 'asked' &&
      purpose.byAgent &&
      mark === ':' &&
      detail &&
      same(word, 'other')
    )
      return { choice: '', detail };
    // Bloom's own choices take advice after them, as in "retry: use the other library".
    // "verify: make test" is as plain as "change verify: make test".
    const isNamed = (choice: string) => same(choice, word) || same(choice, `change ${word}`);
    const choice = purpose.kind !== 'asked' && choices.find(isNamed);
    return choice ? { choice, detail } : undefined;
  }

  const [yes, no] = choices;
  if (!yes || !no) return;
  if (saysOnly('acknowledgement', question, text)) return { choice: yes, detail: '' };
  if (saysOnly('no', question, text)) return { choice: no, detail: '' };
  // Of an approval, "Yes, but drop R3" and "No, that is fine" are not plain at all.
  if (type === 'approval' && mark !== ':') return;
  if (saysOnly('no', question, word)) return { choice: no, detail };
  if (type === 'approval') return;
  if (choices.includes('always') && same(word, 'always')) return { choice: 'always', detail };
  return saysOnly('acknowledgement', question, word) ? { choice: yes, detail } : undefined;
}

const AROUND_AN_AMOUNT =
  /\b(?:ok|yes|please|thanks|raise|increase|set|make|up|it|the|new|daily|today's|budget|is|to|usd|dollars|tokens)\b|\$|[,:](?!\d)/gi;

/** "80", "$80", "1,000", "5m" or "raise the budget to 80". A spent budget leaves no model to ask. */
export function readAmount(text: string): number | null {
  const bare = trimmed(text.replace(AROUND_AN_AMOUNT, ' '));
  const match = /^((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)\s*([km]?)$/i.exec(bare);
  if (!match) return null;
  const [, digits = '', unit = ''] = match;
  return Number(digits.replaceAll(',', '')) * ({ k: 1e3, m: 1e6 }[unit.toLowerCase()] ?? 1);
}
