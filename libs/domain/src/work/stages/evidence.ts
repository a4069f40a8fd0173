import type { JobInput } from '@bloom/contracts';
import { some } from '../../kernel/wording.ts';
import type { Work } from '../history/state.ts';
import { routeOf } from '../tasks/route.ts';
import { hasChange, ignoredSource, openPull, type Task } from '../tasks/state.ts';

type Evidence = Pick<JobInput<'ReviewChange'>, 'code' | 'verify' | 'printed' | 'gate' | 'trial'>;

/** What the reviewer and the specialists get of a task's work, besides its diff. */
export function evidenceOf(state: Work, task: Task): Evidence {
  const [route, { work, verification }] = [routeOf(state, task), task];
  if (!route || !work) return {};
  const { repo, targets, checks } = route;
  const code = [{ repo, branch: targets[0], change: { base: work.base, head: work.head } }];
  // A stranger's code is read, and never run.
  const trial = openPull(task)?.fork
    ? undefined
    : { setup: repo.setup, timeoutMinutes: state.settings.verifyTimeoutMinutes };
  const hasPassed = hasChange(task) && verification && verification.outcome !== 'failed';
  const passed = checks && hasPassed && { verify: checks.verify, printed: verification.printed };
  return { code, trial, ...passed, gate: hasChange(task) ? gateNotes(task) : [] };
}

/** A reviewer's commands need a checkout, so its job goes where the repo is. */
export const hostOf = ({ code }: Evidence) => code?.[0]?.repo.host;

function gateNotes(task: Task): string[] {
  const { gate, progress, verification } = task;
  const notes = {
    'The gate refused these, and a person then allowed them': gate.allowed,
    'The gate refused these earlier, and had the agent take them out': gate.sentBack.filter(
      (path) => !gate.allowed.includes(path),
    ),
    'These look like source, but git ignores them, so they will not land': ignoredSource(task),
    'It changes these tests, or what runs them': progress.editedTests?.files ?? [],
  };
  const flaky = verification?.outcome === 'flaky' ? ['verify failed once, and then passed.'] : [];
  return Object.entries(notes)
    .flatMap(([note, paths]) => (paths.length > 0 ? `${note}: ${some(paths, 30)}.` : []))
    .concat(flaky);
}
