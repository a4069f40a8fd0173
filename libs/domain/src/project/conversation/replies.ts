import {
  type Author,
  type CommandData,
  type JobOrder,
  type JobResult,
  modelFor,
} from '@bloom/contracts';
import { clearFailures, jobFor, sure } from '../../kernel/jobs.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { askToConfirm } from '../closing.ts';
import { isPlanning } from '../lifecycle/advance.ts';
import { mayChangePlan, requestProposal } from '../proposals/proposing.ts';
import { answerQuestion } from '../questions/answers.ts';
import { conversationQuestion, withdrawQuestions } from '../questions/asking.ts';
import { isUnrelated, readAnswer } from '../questions/reading.ts';
import { askToConfigure, describeSettings } from '../settings/asking.ts';
import { configurationOf } from '../settings/configuring.ts';
import { obstacleTo, startJob } from '../starting.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { describeProgress } from '../views/progress.ts';
import { overhear } from './overhearing.ts';

const REPLY = { kind: 'reply' } as const;

export function say(
  recorder: ProjectRecorder,
  { text, byTool }: CommandData<'Say'>,
  by: string,
): Verdict {
  // A sign-off is a person's gate, or a client could ask for a merge and then approve it.
  const signOff = byTool ? undefined : signOffMeant(recorder.state, text);
  const asked = conversationQuestion(recorder.state) ?? signOff;
  if (!asked) return overhear(recorder, text, by);
  // While a proposal is open, the owner may still ask how things stand.
  const reading = readAnswer(asked, text);
  if (
    byTool &&
    asked.purpose.kind === 'confirm' &&
    'choice' in reading &&
    reading.choice === 'yes'
  ) {
    const where = `in the dashboard, or with \`bloom answer ${asked.question}\``;
    return refuse('forbidden', `Only the owner can confirm that: ${where}.`);
  }
  if (asked.purpose.kind === 'proposal' && 'choice' in reading && isUnrelated(reading, text)) {
    return overhear(recorder, text, by);
  }
  return answerQuestion(recorder, { question: asked.question, text }, by);
}

/** An "ok" that is meant for anything else must sign nothing off. */
function signOffMeant({ questions, conversation }: ProjectState, text: string) {
  const [only, other] = questions.open.filter(({ purpose }) => purpose.kind.startsWith('sign_off'));
  if (!only || other || only.question !== conversation.justAsked) return;
  const reading = readAnswer(only, text);
  return 'choice' in reading && !isUnrelated(reading, text) ? only : undefined;
}

const NO_MODEL = 'It has no model. `bloom doctor` says how to set one up.';

/** While the Product Owner is planning, its next draft is the reply. After that, it talks. */
export function advanceReplies(recorder: ProjectRecorder): void {
  const { state } = recorder;
  if (state.conversation.unheard.length === 0 || isPlanning(state) || jobFor(state, REPLY)) return;
  const provider = modelFor(state.settings, 'product-owner')?.provider;
  const obstacle = provider ? obstacleTo(state, 'Converse', provider)?.text : NO_MODEL;
  if (obstacle) replyWithoutModel(recorder, obstacle);
  else startJob(recorder, { type: 'Converse', purpose: REPLY, provider });
}

export function replyOrder(state: ProjectState): JobOrder {
  const input = {
    model: sure(modelFor(state.settings, 'product-owner'), 'model'),
    status: describeProgress(state),
    conversation: state.conversation.recent,
    message: state.conversation.unheard.slice(0, state.conversation.hearing).join('\n\n'),
    questions: [],
    mayChange: mayChangePlan(state),
    configuration: configurationOf(state),
    settings: describeSettings(state),
  };
  return { type: 'Converse', input };
}

/** The model only sorts the message. What follows from that is for these rules, and then the owner. */
export function takeReply(
  recorder: ProjectRecorder,
  { reply: text, intent, changes = [] }: JobResult<'Converse'>,
) {
  const { state } = recorder;
  const { unheard, hearing } = state.conversation;
  reply(recorder, 'product-owner', text);
  if (intent === 'change' && mayChangePlan(state)) {
    requestProposal(recorder, unheard.slice(0, hearing).join('\n\n'));
  } else if (intent === 'archive' || intent === 'delete') {
    withdrawQuestions(recorder, ({ purpose }) => purpose.kind === 'confirm');
    askToConfirm(recorder, intent);
  } else if (intent === 'configure' && changes.length > 0) {
    withdrawQuestions(recorder, ({ purpose }) => purpose.kind === 'confirm');
    askToConfigure(recorder, changes);
  }
}

function reply(recorder: ProjectRecorder, author: Author, text: string, count?: number) {
  recorder.emit('MessagesHeard', { count: count ?? recorder.state.conversation.hearing });
  recorder.emit('MessagePosted', { author, text });
}

export function replyWithoutModel(recorder: ProjectRecorder, why: string): void {
  const { state } = recorder;
  const text = paragraphs(`The Product Owner cannot answer. ${why}`, describeProgress(state));
  reply(recorder, 'bloom', text, state.conversation.unheard.length);
  clearFailures(recorder, REPLY);
}
