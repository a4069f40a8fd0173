// The buttons of a question's card.
import type { Question } from '../api/resources.ts';

export interface Choice {
  choice: string;
  label: string;
  /** It is given with words after it, as in "no: drop R3", which need no model to read. */
  words?: { label: string; submit: string };
  /** It stops or removes something, so the card asks first, in these words. */
  warning?: string;
}

const ADVICE = 'What should the agent know?';

const advising = (choice: string, submit: string): Choice => ({
  choice,
  label: `${submit} with advice`,
  words: { label: ADVICE, submit },
});

const WITH_ADVICE: Record<string, Choice> = {
  stuck: advising('retry', 'Retry'),
  blocked: advising('retry', 'Retry'),
  red_base: advising('fix', 'Fix'),
  failed: advising('go on', 'Go on'),
};

const CHANGES: Choice = {
  choice: 'no',
  label: 'Ask for changes',
  words: { label: 'What should change?', submit: 'Send back' },
};

const OTHER: Choice = {
  choice: 'other',
  label: 'Other',
  words: { label: 'Your answer', submit: 'Answer' },
};

const CANCEL = {
  label: 'Cancel the task',
  warning: 'Its branch is kept, and Retry brings it back.',
};
const command = (step: string) => ({
  words: { label: `The ${step} command`, submit: 'Save and retry' },
});

/** By purpose and choice, where the choice's own name would not do. */
const PARTICULAR: Record<string, Partial<Choice>> = {
  'lifecycle feature': { label: 'Approve, and land as one change' },
  'lifecycle tasks': { label: 'Approve, and land task by task' },
  'lifecycle PRD': { label: 'Write a PRD instead' },
  'change no': { label: 'Do not merge' },
  'stuck accept': { label: 'Accept the work as it is' },
  'stuck cancel': CANCEL,
  'blocked done': { label: 'I have finished it' },
  'blocked cancel': CANCEL,
  'stranded restore': { label: 'Queue it again' },
  'stranded go on': { label: 'Go on without it' },
  'stranded cancel': {
    label: 'Cancel these too',
    warning: 'The tasks that are named here are cancelled, and so are all that depend on them.',
  },
  'failed change': {
    words: { label: 'What should the requirement say?', submit: 'Propose the change' },
  },
  'failed retire': {
    warning: 'The failing checks never run again, so nothing will show if this stays broken.',
  },
  'red_base change setup': command('setup'),
  'red_base change verify': command('verify'),
  'hosts once': { label: 'Allow once' },
  'hosts always': { label: 'Always allow' },
  'hosts no': { label: 'Keep it closed' },
};

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Any choice of an approval's beyond these is one of a design's studies. */
const APPROVALS: Record<string, string> = { yes: 'Approve', no: 'Decline' };

export function choicesOf(question: Question, isOwner: boolean): Choice[] {
  const { type, purpose, choices, ownersChoices, byAgent } = question;
  const isApproval = type === 'approval';
  const plain = choices
    // A no to a sign-off declines nothing: Bloom would only ask what should change.
    .filter((choice) => choice !== 'no' || purpose !== 'sign_off')
    .map((choice) => ({
      choice,
      label: isApproval ? (APPROVALS[choice] ?? `Approve ${choice}`) : capitalised(choice),
      ...PARTICULAR[`${purpose} ${choice}`],
    }));
  const worded = [
    WITH_ADVICE[purpose],
    isApproval && purpose !== 'confirm' && purpose !== 'adoption' ? CHANGES : undefined,
    byAgent && type === 'choice' ? OTHER : undefined,
  ];
  return [...plain, ...worded.flatMap((each) => each ?? [])].filter(
    ({ choice }) => isOwner || !ownersChoices.includes(choice),
  );
}
