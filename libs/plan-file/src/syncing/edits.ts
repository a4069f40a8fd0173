import { isDeepStrictEqual } from 'node:util';
import {
  BASE_FIX,
  HANDS_ON,
  type PlanEdits,
  type TaskSpec,
  type TaskStatus,
} from '@bloom/contracts';
import type { FileTask } from '../reading/tasks.ts';
import {
  type Baseline,
  baselineOf,
  byId,
  isQueued,
  isSameStatus,
  type LoggedTask,
} from './baseline.ts';

export interface Comparison {
  edits: PlanEdits;
  /** Statuses that were changed in the file, and that the log wins. */
  overruled: { task: string; file: TaskStatus; log: TaskStatus }[];
  /** To keep once the edits are in the log. */
  baseline: Baseline;
}

const isUnderWay = (status: TaskStatus) => status === 'in_progress' || status === 'assigned';
export const isFinished = (status: TaskStatus) => status === 'done' || status === 'cancelled';

/**
 * A three-way comparison. The file decides what a task asks for. It changes a status only where the
 * log has not changed it meanwhile. With no baseline, every task is taken to have begun as `todo`.
 */
export function compare(
  tasks: FileTask[],
  baseline: Baseline | null,
  log: readonly LoggedTask[],
): Comparison {
  const [bases, logged] = [byId(baseline ?? []), byId(log)];
  const isOlderCopy = tasks.some(({ spec, status }) => undoes(status, bases.get(spec.id)?.status));
  const edits: PlanEdits = {
    tasks: [],
    removed: removed(tasks, baseline, log),
    statuses: [],
    notes: [],
  };
  const overruled: Comparison['overruled'] = [];

  for (const { spec, status, notes } of tasks) {
    const task = spec.id;
    const known = logged.get(task);
    if (!known || !isSameSpec(spec, known.spec)) edits.tasks.push(spec);
    const had = new Set(known?.notes.map(({ text }) => text.trim()));
    for (const text of new Set(notes)) if (!had.has(text)) edits.notes.push({ task, text });

    if (!known) {
      if (!isQueued(status)) edits.statuses.push({ task, from: null, to: status });
      continue;
    }
    if (isSameStatus(status, known.status)) continue;
    const from = known.status;
    if (baseline && !bases.has(task) && from === 'cancelled') {
      // It left the file, and is back: cut and pasted, or on another git branch for a while.
      edits.statuses.push({ task, from, to: isUnderWay(status) ? 'todo' : status });
      continue;
    }
    const base = bases.get(task)?.status ?? 'todo';
    if (isSameStatus(status, base)) continue;
    if (isSameStatus(base, from) && !isOlderCopy && !isUnderWay(status)) {
      edits.statuses.push({ task, from, to: status });
    } else overruled.push({ task, file: status, log: from });
  }
  return { edits, overruled, baseline: baselineOf(tasks, isOlderCopy ? null : baseline) };
}

/**
 * An editor that had the file open, or `git checkout`, puts back statuses that Bloom has since
 * moved on. Taken as edits, those would do finished work again.
 */
function undoes(status: TaskStatus, base: TaskStatus | undefined): boolean {
  return base === 'done' ? status !== 'done' : base === 'in_progress' && isQueued(status);
}

/** Bloom adds these itself: to revert, to mend a red base, to merge a workspace, and for a feature. */
const isBlooms = ({ spec, duty }: LoggedTask) =>
  Boolean(duty) || ['revert', BASE_FIX, HANDS_ON].includes(spec.kind);

/** A task that the file never had, as one that was taken on from GitHub, has not left it. */
function removed(tasks: FileTask[], baseline: Baseline | null, log: readonly LoggedTask[]) {
  const [inFile, before] = [new Set(tasks.map(({ spec }) => spec.id)), byId(baseline ?? [])];
  const wasInFile = (task: LoggedTask) => (baseline ? before.has(task.id) : !isBlooms(task));
  return log
    .filter((task) => !inFile.has(task.id) && !isFinished(task.status) && wasInFile(task))
    .map(({ id }) => id);
}

/** JSON, and so the log, has no `undefined`. */
const defined = (spec: TaskSpec) =>
  Object.fromEntries(Object.entries(spec).filter(([, value]) => value !== undefined));

const isSameSpec = (a: TaskSpec, b: TaskSpec) => isDeepStrictEqual(defined(a), defined(b));

export const hasEdits = (edits: PlanEdits) => Object.values(edits).some(({ length }) => length > 0);
