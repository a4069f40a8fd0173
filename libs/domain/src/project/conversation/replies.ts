import type { Author } from '@bloom/contracts';
import type { Verdict } from '../../decision.ts';
import { forgive, jobFor } from '../../jobs.ts';
import { paragraphs } from '../../wording.ts';
import { isPlanning } from '../lifecycle/advance.ts';
import { answerQuestion } from '../questions/answers.ts';
import { withdrawQuestions } from '../questions/asking.ts';
import { obstacleTo, startJob } from '../starting.ts';
import type { ProjectDecision } from '../state.ts';
import { describeProgress } from '../views/progress.ts';

const REPLY = { kind: 'reply' } as const;

export function say(decision: ProjectDecision, text: string, by: string): Verdict {
  const { open } = decision.state.questions;
  const asked = open.find(({ purpose }) => purpose.kind === 'lifecycle');
  if (asked) return answerQuestion(decision, { question: asked.question, text }, by);

  decision.emit('MessagePosted', { author: 'owner', text, unheard: true });
  // The message may be just what a draft that kept failing was missing.
  for (const { purpose, question } of open) {
    if (purpose.kind !== 'trouble' || purpose.job.kind !== 'node') continue;
    withdrawQuestions(decision, (other) => other.question === question);
    forgive(decision, purpose.job);
  }
}

/** While the Product Owner is planning, its next draft is the reply. After that, it talks. */
export function advanceReplies(decision: ProjectDecision): void {
  const { state } = decision;
  if (state.conversation.unheard.length === 0 || isPlanning(state) || jobFor(state, REPLY)) return;
  const provider = state.settings.model?.provider;
  const obstacle = provider ? obstacleTo(state, 'Converse', provider)?.text : 'It has no model.';
  if (obstacle) replyWithoutModel(decision, obstacle);
  else startJob(decision, { type: 'Converse', purpose: REPLY, provider });
}

export function reply(decision: ProjectDecision, author: Author, text: string, count?: number) {
  decision.emit('MessagesHeard', { count: count ?? decision.state.conversation.hearing });
  decision.emit('MessagePosted', { author, text });
}

export function replyWithoutModel(decision: ProjectDecision, why: string): void {
  const { state } = decision;
  const text = paragraphs(`The Product Owner cannot answer. ${why}`, describeProgress(state));
  reply(decision, 'bloom', text, state.conversation.unheard.length);
  forgive(decision, REPLY);
}
