import type { JobPurpose } from '@bloom/contracts';
import { cancelJob, clearFailures } from '../../kernel/jobs.ts';
import type { Failed } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { askOnce, withdrawQuestion } from './asking.ts';
import type { WithQuestions } from './state.ts';

/** The usual last resort for a job that keeps failing. */
export function askAboutFailure(
  recorder: Recorder<WithQuestions>,
  job: JobPurpose,
  { why }: Failed,
  choices = ['retry'],
): void {
  const text = `${why}\n\nAnswer ${choices.map((choice) => `"${choice}"`).join(' or ')}.`;
  const task = job.kind === 'task' ? job.task : undefined;
  askOnce(recorder, { type: 'choice', choices, text, task, purpose: { kind: 'trouble', job } });
}

/** Forgets a purpose's job, its failures and the question about them. It is asked for again if needed. */
export function startOver(recorder: Recorder<WithQuestions>, job: JobPurpose): void {
  cancelJob(recorder, job);
  clearFailures(recorder, job);
  withdrawQuestion(recorder, { kind: 'trouble', job });
}
