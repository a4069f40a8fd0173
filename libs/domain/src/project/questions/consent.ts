import type { Actor, CommandData } from '@bloom/contracts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import type { ProjectRecorder } from '../state.ts';
import { seatOf } from '../workspaces/occupancy.ts';
import { ask, withdrawQuestions } from './asking.ts';

const MAX_OPEN = 10;

/** A tool asks the owner's leave, and reads the answer for itself. */
export function askConsent(
  recorder: ProjectRecorder,
  { question, asker, text, workspace }: CommandData<'AskConsent'>,
  actor: Actor,
): Verdict {
  const { state } = recorder;
  if (state.questions.open.filter(({ purpose }) => purpose.kind === 'consent').length >= MAX_OPEN) {
    return refuse('conflict', `${MAX_OPEN} requests are waiting for the owner already.`);
  }
  const seat = actor.kind === 'agent' ? seatOf(state, actor.job) : { workspace };
  const purpose = { kind: 'consent' } as const;
  ask(recorder, { question, type: 'permission', text, askedBy: asker, purpose, ...seat });
}

export function withdrawConsent(recorder: ProjectRecorder, question: string): void {
  withdrawQuestions(
    recorder,
    (open) => open.question === question && open.purpose.kind === 'consent',
  );
}
