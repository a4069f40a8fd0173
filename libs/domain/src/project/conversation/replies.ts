import {
  type Author,
  type CommandData,
  type JobOrder,
  type JobResult,
  modelFor,
} from '@bloom/contracts';
import { refuse, type Verdict } from '../../decision.ts';
import { forgive, jobFor, sure } from '../../jobs.ts';
import { paragraphs } from '../../wording.ts';
import { askToConfirm } from '../closing.ts';
import { isPlanning } from '../lifecycle/advance.ts';
import { mayChangePlan, requestProposal } from '../proposals/proposing.ts';
import { answerQuestion } from '../questions/answers.ts';
import { conversationQuestion, withdrawQuestions } from '../questions/asking.ts';
import { isUnrelated, readAnswer } from '../questions/reading.ts';
import { askToConfigure, describeSettings } from '../settings/asking.ts';
import { configurationOf } from '../settings/configuring.ts';
import { obstacleTo, startJob } from '../starting.ts';
import type { ProjectDecision, ProjectState } from '../state.ts';
import { describeProgress } from '../views/progress.ts';
import { overhear } from './overhearing.ts';

const REPLY = { kind: 'reply' } as const;

export function say(
  decision: ProjectDecision,
  { text, byTool }: CommandData<'Say'>,
  by: string,
): Verdict {
  // A sign-off is a person's gate, or a client could ask for a merge and then approve it.
  const signOff = byTool ? undefined : signOffMeant(decision.state, text);
  const asked = conversationQuestion(decision.state) ?? signOff;
  if (!asked) return overhear(decision, text, by);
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
    return overhear(decision, text, by);
  }
  return answerQuestion(decision, { question: asked.question, text }, by);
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
export function advanceReplies(decision: ProjectDecision): void {
  const { state } = decision;
  if (state.conversation.unheard.length === 0 || isPlanning(state) || jobFor(state, REPLY)) return;
  const provider = modelFor(state.settings, 'product-owner')?.provider;
  const obstacle = provider ? obstacleTo(state, 'Converse', provider)?.text : NO_MODEL;
  if (obstacle) replyWithoutModel(decision, obstacle);
  else startJob(decision, { type: 'Converse', purpose: REPLY, provider });
}

export function replyOrder(state: ProjectState): JobOrder {
  const input = {
    model: sure(modelFor(state.settings, 'product-owner'), 'model'),
    status: describeProgress(state),
    conversation: state.conversation.recent,
    mayChange: mayChangePlan(state),
    configuration: configurationOf(state),
    settings: describeSettings(state),
  };
  return { type: 'Converse', input };
}

/** The model only sorts the message. What follows from that is for these rules, and then the owner. */
export function takeReply(
  decision: ProjectDecision,
  { reply: text, intent, changes = [] }: JobResult<'Converse'>,
) {
  const { state } = decision;
  const { unheard, hearing } = state.conversation;
  reply(decision, 'product-owner', text);
  if (intent === 'change' && mayChangePlan(state)) {
    requestProposal(decision, unheard.slice(0, hearing).join('\n\n'));
  } else if (intent === 'archive' || intent === 'delete') {
    withdrawQuestions(decision, ({ purpose }) => purpose.kind === 'confirm');
    askToConfirm(decision, intent);
  } else if (intent === 'configure' && changes.length > 0) {
    withdrawQuestions(decision, ({ purpose }) => purpose.kind === 'confirm');
    askToConfigure(decision, changes);
  }
}

function reply(decision: ProjectDecision, author: Author, text: string, count?: number) {
  decision.emit('MessagesHeard', { count: count ?? decision.state.conversation.hearing });
  decision.emit('MessagePosted', { author, text });
}

export function replyWithoutModel(decision: ProjectDecision, why: string): void {
  const { state } = decision;
  const text = paragraphs(`The Product Owner cannot answer. ${why}`, describeProgress(state));
  reply(decision, 'bloom', text, state.conversation.unheard.length);
  forgive(decision, REPLY);
}
