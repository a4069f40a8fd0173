import {
  type Author,
  choiceWithAdvice,
  type Event,
  type MessageView,
  planChoiceLabel,
  type QuestionView,
} from '@bloom/contracts';
import { clip, counted, indent, oneLine } from '../terminal/text.ts';

const EXCERPT_LINES = 5;

const SPEAKERS: Record<Author, string> = {
  owner: 'You',
  'product-owner': 'Product Owner',
  bloom: 'Bloom',
};

export function describeMessage({ author, text }: Pick<MessageView, 'author' | 'text'>): string {
  const said = text.trim();
  return `${SPEAKERS[author]}:${said.includes('\n') ? `\n${indent(said)}` : ` ${said}`}`;
}

/** The lines under a question: its choices, or what else can be done at a plan's approval. */
export function choicesOf({ type, purpose, choices, project, status }: QuestionView): string[] {
  if (type === 'choice') return choices.map((choice) => `  - ${oneLine(choice)}`);
  const others = choices.flatMap((choice) => {
    const label = planChoiceLabel(purpose, choice);
    return label ? `  - ${choice}: ${label}` : [];
  });
  if (others.length === 0 || status !== 'open') return others;
  return [...others, `  \`bloom show --plan -p ${project}\` prints each task's instructions.`];
}

/** The document to read first, then the question and its choices. */
export function describeQuestion(question: QuestionView) {
  const { id, task, text, document } = question;
  return [
    ...(document ? [document.trim().replace(/^/gm, '│ '), ''] : []),
    `${question.type === 'todo' ? 'To do' : `Question ${id}`}${task ? `, about ${task}` : ''}:`,
    indent(text.trim()),
    ...choicesOf(question),
  ].join('\n');
}

/** What can be answered, in a few words. The server reads the answer; this is only a hint. */
export function repliesTo({ type, purpose, choices }: QuestionView): string {
  if (type === 'open') return 'your answer';
  if (type === 'choice') {
    const advised = choiceWithAdvice(purpose);
    return advised ? `one of the choices, or ${advised}: your advice` : 'one of the choices';
  }
  if (type === 'permission' && choices.length > 2) return choices.join(', or ');
  if (type !== 'approval' || purpose === 'confirm' || purpose === 'adoption') return 'yes or no';
  return `${['yes', ...choices.slice(2)].join(', ')}, no, or what to change`;
}

/** Pasted as it stands, it must not be a yes, as `yes | no` would be. */
export const answerHint = (question: QuestionView) =>
  question.type === 'todo'
    ? 'This needs no answer. Bloom goes on once it is done.'
    : `bloom answer ${question.id} "<${repliesTo(question)}>"`;

/** A review or a failed test run may be pages long. */
function excerpt(text: string): string {
  const lines = text.split('\n').map(oneLine).filter(Boolean);
  const shown = lines.slice(0, EXCERPT_LINES).map((line) => clip(line, 200));
  const left = lines.length - shown.length;
  return [...shown, ...(left > 0 ? [`and ${counted(left, 'more line')}`] : [])].join('\n');
}

/** Picks out of a project's events what a person who watches should read. */
export function narrator(): (event: Event) => string | null {
  // Only a raised notice has its level. Its copy is known by its text, as an older Bloom marked none.
  const notices = new Set<string>();

  return ({ type, data }) => {
    switch (type) {
      case 'NoticeRaised':
        notices.add(data.text);
        return data.level === 'progress' ? null : describeMessage({ author: 'bloom', ...data });
      case 'MessagePosted':
        if (data.author === 'owner' || data.question || notices.has(data.text)) return null;
        return describeMessage(data);
      case 'WorkSentBack':
        if (data.spends === 'nothing') return null;
        return `${data.task} was sent back:\n${indent(excerpt(data.feedback.text))}`;
      default:
        return null;
    }
  };
}
