import { type Event, MAX_LESSON_CHARACTERS, type QuestionPurpose } from '@bloom/contracts';
import type { Recorder } from '../../kernel/recorder.ts';
import { oneLine, shorten } from '../../kernel/wording.ts';
import { rememberedAs } from '../../records/memory/memory.ts';
import type { Question } from '../../records/questions/questions.ts';
import type { Work } from '../../work/history/state.ts';
import { findTask } from '../../work/tasks/state.ts';
import { showsPlan } from '../lifecycle/plan-document.ts';

/** "no, try again" teaches nothing. */
const FEWEST_CHARACTERS = 12;

/** What an answer begins with, where the rest of it says what to do otherwise. */
const LEAD: Partial<Record<QuestionPurpose['kind'], string>> = {
  lifecycle: 'no: ',
  proposal: 'no: ',
  sign_off: 'no: ',
  sign_off_reason: '',
  stuck: 'retry: ',
  blocked: 'retry: ',
};

function subjectOf(state: Work, { task, purpose }: Question): string {
  const title = findTask(state, task)?.spec.title;
  if (title) return `the task "${shorten(oneLine(title), 80)}"`;
  if (purpose.kind === 'proposal') return 'a change to the plan';
  return showsPlan(state) ? 'the plan' : 'the PRD';
}

/**
 * What the owner says in sending something back becomes a lesson. It is only suggested where the
 * words are a member's or a tool's, had to be cut, or are advice for one retry, such as "skip that test".
 */
export function noteCorrection(
  recorder: Recorder<Work>,
  { type, data }: Event,
  before: Work,
): void {
  if (type !== 'QuestionAnswered') return;
  const asked = before.questions.open.find(({ question }) => question === data.question);
  const lead = asked && LEAD[asked.purpose.kind];
  if (!asked || lead === undefined || !data.answer.startsWith(lead)) return;
  if (asked.type === 'open' && lead !== '') return;
  const { task } = asked;
  const repo = task ? findTask(before, task)?.spec.repo : before.repos[0]?.source.name;
  const known = rememberedAs(before, repo);
  const words = oneLine(data.answer.slice(lead.length));
  if (!known || words.length < FEWEST_CHARACTERS) return;

  const isAdvice = lead === 'retry: ';
  const isOwners = data.by === before.owner && !data.byTool;
  const text = shorten(words, MAX_LESSON_CHARACTERS);
  const who = isOwners ? "The owner's" : data.byTool ? "A tool's" : "A member's";
  const what = isAdvice ? 'advice on' : 'correction of';
  const description = `${who} ${what} ${subjectOf(before, asked)} in ${before.name}`;
  const status = isOwners && !isAdvice && text === words ? 'corrected' : 'suggested';
  const source = { description, project: before.id, task };
  recorder.emit('LessonLearned', { ...known, learned: { kind: 'lesson', text, status, source } });
}
