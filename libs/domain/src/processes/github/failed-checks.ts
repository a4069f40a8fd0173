// A failed check goes back to the agent, unless no change to the code can mend it. Then a person is asked.
import type { SeenPull, Standing } from '@bloom/contracts';
import { evidenceBlock, excerptOf } from '../../kernel/excerpt.ts';
import type { Answer, Asking } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { oneLine, paragraphs } from '../../kernel/wording.ts';
import { withdrawQuestions } from '../../records/questions/questions.ts';
import { cancelTask, sendBack } from '../../work/tasks/endings.ts';
import { openPull, taskOf } from '../../work/tasks/state.ts';
import type { GitHubTask, Pull, WithGitHub } from './state.ts';

type Check = SeenPull['checks'][number];

const MAX_EVIDENCE = 4000;

/** The usual names of checks that read who wrote a pull request, or how it is titled or labelled. */
const NOT_OF_THE_CODE =
  /\b(cla|easycla|dco|wip)\b|\bsigned.off\b|\b(pr|pull.request).(title|labels?|description)\b|\bsemantic.(pr|pull.request)\b|\b(require[ds]?|enforce|check).(labels?|milestone)\b|\blinked.issues?\b/i;

type Failures = Pick<Standing, 'failure' | 'unmendable' | 'inherited'>;

/** `before` is of the same head. A failure that came from the base stays so when the base is mended. */
export function describeFailures(checks: Check[], before: Failures | null): Failures {
  const failed = checks.filter(({ state }) => state === 'failed');
  const wasOnBase = ({ name, cause }: Check) => !cause && !!before?.inherited?.names.includes(name);
  const isMendable = (check: Check) =>
    !check.cause && !wasOnBase(check) && !NOT_OF_THE_CODE.test(check.name);
  function describe(check: Check) {
    if (check.cause === 'cancelled') return `${check.name} was cancelled.`;
    const too = check.cause === 'base' ? 'does' : wasOnBase(check) && 'did';
    const how = too ? `failed, as it ${too} on the base branch` : 'failed';
    return `${check.name} ${how}:\n${excerptOf(check.output ?? '', MAX_EVIDENCE)}`;
  }
  const unmendable = paragraphs(...failed.filter((check) => !isMendable(check)).map(describe));
  const fromBase = failed.filter((check) => check.cause === 'base' || wasOnBase(check));
  const inherited = { names: fromBase.map(({ name }) => name), mended: failed.some(wasOnBase) };
  return {
    failure: paragraphs(...failed.filter(isMendable).map(describe)),
    ...(unmendable && { unmendable }),
    ...(fromBase.length > 0 && { inherited }),
  };
}

/** A check runs again on the same commit, so only a new head gets the base's mending. */
export const needsMendedBase = ({ standing, author, head, excused, updateTried }: Pull) =>
  !author && !!standing?.inherited?.mended && ![excused, updateTried].includes(head);

/** All that the failed checks say, unless the owner has accepted this head regardless. */
export const failureOf = ({ standing, head, excused }: Pull) =>
  excused === head ? '' : paragraphs(standing?.failure, standing?.unmendable);

/** An agent that has been shown the failure, and left the work as it was, would only do so again. */
export const failureForAgent = ({ standing, head, excused, failedHead }: Pull) =>
  [excused, failedHead].includes(head) ? '' : (standing?.failure ?? '');

export function askAboutChecks({ spec, pull }: GitHubTask): Asking | undefined {
  const failure = pull && !pull.author && failureOf(pull);
  if (!failure) return;
  const why = pull.standing?.failure
    ? 'Its agent has seen them, and changed nothing.'
    : 'They are not about its code, so no agent is set on them.';
  const text = paragraphs(
    `${spec.id} (${oneLine(spec.title)}) has failed checks on pull request #${pull.number}. ${why}`,
    evidenceBlock(failure),
    'Mend them or run them again on GitHub, and it goes on by itself.',
    'Answer "fix" (or "fix: your advice") to have its agent try, "accept" to take the work as it is, or "cancel".',
  );
  const purpose = { kind: 'failed_checks', task: spec.id } as const;
  return { type: 'choice', choices: ['fix', 'accept', 'cancel'], task: spec.id, text, purpose };
}

export function answerAboutChecks(
  recorder: Recorder<WithGitHub>,
  { task }: { task: string },
  { choice, detail, by }: Answer,
): void {
  if (choice === 'cancel') return cancelTask(recorder, task);
  if (choice === 'accept') return recorder.emit('ChecksExcused', { task, by });
  const pull = openPull(taskOf(recorder.state, task));
  const text = paragraphs(pull && failureOf(pull), detail && `${by} says: ${detail}`);
  sendBack(recorder, task, { reason: 'checks_failed', text }, 'nothing');
}

/** The question holds its task, so it must also go when there is something else to do. */
export const withdrawMootChecks = (recorder: Recorder<WithGitHub>) =>
  withdrawQuestions(recorder, ({ purpose }) => {
    if (purpose.kind !== 'failed_checks') return false;
    const pull = openPull(taskOf(recorder.state, purpose.task));
    if (!pull || !failureOf(pull) || failureForAgent(pull) || needsMendedBase(pull)) return true;
    return pull.unheard.length > 0 || pull.standing?.mergeability === 'conflict';
  });
