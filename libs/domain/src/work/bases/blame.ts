import { BASE_FIX } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import type { Next } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { code } from '../../kernel/wording.ts';
import { giveUp, MAX_CONFLICTS, sendBack } from '../tasks/escalation.ts';
import { routeOf } from '../tasks/route.ts';
import { type Task, taskOf } from '../tasks/state.ts';
import { baseOf, preflightOf, recheckBase, runPreflight } from './preflight.ts';
import type { WithBases } from './state.ts';

interface FailedCheck {
  evidence: string;
  /** The base fails too, when it is run afresh. */
  baseRed: boolean;
  timedOut?: boolean;
  /** The target's head, where the work failed together with it. */
  mergeIn?: string;
}

/** Work has failed `verify`. It goes back to its agent only if the fault can be the work's. */
export function takeFailedCheck(
  recorder: Recorder<WithBases>,
  id: string,
  failed: FailedCheck,
): void {
  const { evidence, baseRed, timedOut, mergeIn } = failed;
  const task = taskOf(recorder.state, id);
  if (baseRed && task.spec.kind !== BASE_FIX) {
    recorder.emit('WorkParked', { task: id, evidence });
    return recheckBase(recorder, baseOf(recorder.state, task));
  }
  // Each wait is as long as the limit, so the agent gets one chance.
  if (timedOut && task.timedOut) {
    const why =
      'verify has run past its time limit twice. If it is only slow, raise `verify_timeout_minutes` with `bloom config set`.';
    return giveUp(recorder, id, why, { evidence: evidenceBlock(evidence) });
  }
  sendBack(recorder, id, { reason: 'verify_failed', text: evidence }, 'attempt', {
    mergeIn,
    timedOut,
  });
}

/** Parked work failed along with its base, and waits at no cost for that to pass. */
export function unpark(state: WithBases, task: Task, evidence: string): Next<WithBases> {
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
}
