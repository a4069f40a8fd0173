// What follows when work does not pass the gate, whose rules are in git-worker's `gate/`.
import type { Verification } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { bullets, code, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { ask } from '../../records/questions/questions.ts';
import { baseOf, preflightOf, runPreflight } from '../bases/preflight.ts';
import { takeFailedCheck } from '../bases/red.ts';
import type { Work } from '../history/state.ts';
import { giveUp, MAX_CONFLICTS, sendBack } from '../tasks/endings.ts';
import { askForFailingTest } from '../tasks/failing-test.ts';
import { hostsQuestion } from '../tasks/hosts.ts';
import { routeOf } from '../tasks/route.ts';
import {
  hasChange,
  ignoredSource,
  isDelivery,
  mustTellOfIgnored,
  type Task,
  taskOf,
} from '../tasks/state.ts';
import { jobOf, type Stage } from './stage.ts';

export const gate: Stage = {
  shows: 'verifying',
  next: (_, task) => (task.work?.unsafe ? (recorder) => takeRefusal(recorder, task) : undefined),
};

export const ignoredFiles: Stage = {
  shows: 'verifying',
  next: (_, task) =>
    task.progress.landed.length === 0 && mustTellOfIgnored(task)
      ? (recorder) => tellOfIgnored(recorder, task)
      : undefined,
};

/** What an agent can mend goes back to it. The rest is a question, as is what the agent insists on. */
function takeRefusal(recorder: Recorder<Work>, task: Task): void {
  const { unsafe, needsPerson, excusable } = sure(task.work, 'work');
  const text = sure(unsafe ?? undefined, 'refusal');
  const insists = excusable?.every((path) => task.gate.sentBack.includes(path));
  const isLastTry = task.counts.attempt + 1 >= recorder.state.settings.maxAttempts;
  // No later task can take a file out of the commits that a feature holds.
  if (needsPerson || isDelivery(task) || (excusable && (insists || isLastTry || task.byHand))) {
    const asking = { evidence: evidenceBlock(text), mayAccept: excusable !== undefined };
    return giveUp(recorder, task.spec.id, 'Its work cannot land as it is.', asking);
  }
  sendBack(recorder, task.spec.id, { reason: 'unsafe_commit', text }, 'attempt');
}

export function tellOfIgnored(recorder: Recorder<Work>, task: Task): void {
  const text = bullets(ignoredSource(task));
  sendBack(recorder, task.spec.id, { reason: 'ignored_files', text }, 'nothing');
}

/** Work that failed along with its base waits, at no cost, for that to pass. */
export const parked: Stage = {
  shows: 'verifying',
  next(state, task) {
    const { parked: evidence } = task.progress;
    if (evidence === undefined) return;
    const { id } = task.spec;
    const at = baseOf(state, task);
    const outcome = routeOf(state, task)?.checks ? preflightOf(state, at) : 'passed';
    if (outcome === undefined || outcome === 'failed') {
      const wait = `Waiting for ${code(at.branch)} to pass verify, which it fails without this work too.`;
      return { ...runPreflight(state, at), wait };
    }
    return (recorder) => {
      // With no code in the base, there is nothing but the work to blame.
      if (outcome === 'empty')
        return sendBack(recorder, id, { reason: 'verify_failed', text: evidence }, 'attempt');
      recorder.emit('WorkUnparked', { task: id });
      if (task.counts.conflict < MAX_CONFLICTS) return;
      giveUp(recorder, id, 'Its base keeps failing verify under it, and passing alone.');
    };
  },
};

/** A closed host is no fault of the work's until the owner has said that it stays closed. */
function askAboutHosts(recorder: Recorder<Work>, task: string, { cause, output }: Verification) {
  const { state } = recorder;
  const hosts = cause?.remedy?.grants?.network ?? [];
  const wanted = { hosts, wantedBy: 'verify', repo: taskOf(state, task).spec.repo, task } as const;
  const why = paragraphs(`The work of ${task} fails ${cause?.step}.`, evidenceBlock(output));
  const asking = hostsQuestion(state, wanted, why);
  if (asking) ask(recorder, asking);
  return asking !== undefined;
}

export const verifying: Stage = {
  shows: 'verifying',
  next: (_, task, route) =>
    task.work && hasChange(task) && route?.checks && !task.progress.verified
      ? jobOf(task, 'Verify')
      : undefined,
  jobs: {
    Verify: {
      order(state, task) {
        const { repo, targets, checks } = sure(routeOf(state, task), 'route');
        const work = sure(task.work, 'work');
        const change = { commit: work.head, base: work.base, target: targets[0] };
        // It was parked on a red base, which has been mended on the branch since.
        const onto = task.progress.editedTests && targets[work.carried ? 1 : 0];
        const tests = { withBaseTests: !isDelivery(task), failsFirst: task.spec.failsFirst };
        const subject = { kind: 'commit', ...change, ...tests, onto } as const;
        const lookFor = mustTellOfIgnored(task) ? ignoredSource(task) : undefined;
        const input = {
          task: task.spec.id,
          repo,
          subject,
          checks: sure(checks, 'checks'),
          lookFor,
        };
        return { type: 'Verify', host: task.workspace?.host, input };
      },
      result(recorder, task, { result: verification }) {
        recorder.emit('WorkVerified', { task, verification });
        const { outcome, output, baseRed, remembered, cause } = verification;
        if (outcome === 'flaky' && !remembered) warnOfFlaky(recorder, `on ${task}`);
        if (outcome !== 'failed') return askForFailingTest(recorder, task);
        if (!baseRed && askAboutHosts(recorder, task, verification)) return;
        const timedOut = cause?.kind === 'timeout' || undefined;
        takeFailedCheck(recorder, task, { evidence: output, baseRed, timedOut });
        // A file that is missing from the commit may be why it failed.
        const failed = taskOf(recorder.state, task);
        if (!failed.progress.handedIn && mustTellOfIgnored(failed)) tellOfIgnored(recorder, failed);
      },
    },
  },
};

export function warnOfFlaky(recorder: Recorder<Work>, when: string): void {
  notify(recorder, 'warning', `verify is flaky: it failed ${when}, then passed on the same tree.`);
}
