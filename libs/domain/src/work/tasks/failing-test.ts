// The fix of a bug brings a test that fails without it. One that does not lands only on a person's yes.
import type { Recorder } from '../../kernel/recorder.ts';
import { code, some } from '../../kernel/wording.ts';
import { sendBack } from './endings.ts';
import { type Task, taskOf, type WithTasks } from './state.ts';

/** Bloom has looked for such a test, and has found none. */
export function lacksFailingTest({ verification }: Task): boolean {
  return verification?.onBase !== undefined && verification.onBase.failure === undefined;
}

/** What running a fix's tests on the code from before it showed, if that was done. */
export function describeFailingTest({ verification }: Task): string | undefined {
  if (!verification?.onBase) return;
  const { files, count, failure } = verification.onBase;
  if (count === 0) return 'No test shows the bug: the change adds none, and edits none.';
  const tests = some(files.map(code), 5, count);
  return failure === undefined
    ? `No test shows the bug: with ${tests} as the change has them, verify passes without the fix too.`
    : `With ${tests} as the change has them, verify fails without the fix, and passes with it.`;
}

/** The engineer is told once. It may know why no test can show this bug. */
export function askForFailingTest(recorder: Recorder<WithTasks>, id: string): void {
  const task = taskOf(recorder.state, id);
  const text = lacksFailingTest(task) && describeFailingTest(task);
  if (text && !task.toldOfTest && !task.byHand)
    sendBack(recorder, id, { reason: 'no_failing_test', text }, 'nothing');
}
