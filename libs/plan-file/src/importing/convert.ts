import { MAX_TEXT } from '@bloom/contracts';
import { stringify } from 'yaml';
import { PLAN_LIMITS } from '../limits.ts';
import { type LeftOut, repairDependencies } from './links.ts';
import { formatOf } from './recognise.ts';
import {
  everyTask,
  ImportError,
  isOpen,
  overLimit,
  paragraphs,
  some,
  type SourceTask,
} from './source-task.ts';
import { readSpecKit } from './spec-kit.ts';
import { readTaskMaster, type TagChoice } from './task-master.ts';

/** Where the tasks' work goes. */
export interface Destination {
  /** As tasks.yaml names it. */
  repo: string;
  /** Unset for the repo's default branch. */
  branch?: string;
}

export interface ImportOptions extends Destination, TagChoice {
  /** The imported file's path from the repo's top, if it is in the repo. */
  pathInRepo?: string;
}

/** The text of a tasks.yaml for a Task Master or Spec Kit file. Throws `ImportError`. */
export function convertPlan(source: string, options: ImportOptions) {
  if (source.trim() === '') throw new ImportError('It is empty.');
  const format = formatOf(source);
  if (!format) {
    throw new ImportError(
      'It is neither a Task Master tasks.json nor a Spec Kit tasks.md, whose tasks read like "- [ ] T001 Add a model".',
    );
  }
  if (format === 'spec-kit' && options.tag !== undefined) {
    throw new ImportError('A Spec Kit file has no tags. Leave --tag out.');
  }
  const { tasks, tag, warnings } =
    format === 'task-master'
      ? readTaskMaster(source, options)
      : { ...readSpecKit(source, options.pathInRepo), tag: null };

  passStatusesDown(tasks, warnings);
  const leftOut = repairDependencies(tasks, warnings);
  const entries = entriesOf(tasks, options, leftOut);
  const text = stringify({ tasks: entries }, { lineWidth: 0, aliasDuplicateObjects: false });
  return { format, tag, text, warnings };
}

/** What is done, cancelled or put off is so with all of its subtasks. */
function passStatusesDown(tasks: SourceTask[], warnings: string[]): void {
  for (const task of everyTask(tasks)) {
    const open = task.subtasks.filter(isOpen);
    if (task.status === 'todo' || open.length === 0) continue;
    for (const subtask of open) subtask.status = task.status;
    // Its blocked subtasks hold it back, and once they are done it has nothing to wait for.
    if (task.status === 'blocked') task.status = 'todo';
    if (task.status === 'done') {
      const ids = some(open.map(({ id }) => id));
      warnings.push(`${task.id} is done, so its open subtasks count as done too: ${ids}.`);
    }
  }
}

function entriesOf(tasks: SourceTask[], { repo, branch }: Destination, leftOut: LeftOut) {
  let size = 0;
  function entryOf(task: SourceTask, fromParent: string[]): object {
    const { id, title, status, details, criteria, subtasks } = task;
    const background = [...fromParent, ...task.background];
    const instructions = paragraphs(details, ...(isOpen(task) ? background : []));
    if (instructions.length > MAX_TEXT) {
      throw overLimit(
        MAX_TEXT,
        `characters for the task ${id}`,
        "Shorten its text, or its parent's or phase's.",
      );
    }
    if ((size += instructions.length) > PLAN_LIMITS.maxBytes) {
      throw overLimit(PLAN_LIMITS.maxBytes / 2 ** 20, 'MB for a tasks.yaml');
    }
    // In both tools the subtasks are the whole of their parent's work. With instructions of its own
    // it would get an agent that has nothing left to do, so its subtasks are told them instead.
    const isGroup = subtasks.length > 0;
    const whole = paragraphs(details, ...criteria);
    const forSubtasks = [
      paragraphs(`This is one part of task ${id}, "${title}". Do this part only.`, whole),
      ...background,
    ];
    return {
      id,
      title,
      status,
      phase: task.phase,
      depends_on: unlessEmpty(task.dependsOn),
      'x-left-out-dependencies': leftOut.get(id),
      'x-priority': task.priority,
      ...(tasksAtTop.has(task) && { repo, merge_into: branch }),
      paths: unlessEmpty(task.paths),
      [isGroup ? 'x-details' : 'instructions']: unlessEmpty(isGroup ? whole : instructions),
      acceptance_criteria: isGroup ? undefined : unlessEmpty(criteria),
      subtasks: unlessEmpty(subtasks.map((subtask) => entryOf(subtask, forSubtasks))),
    };
  }
  const tasksAtTop = new Set(tasks.flatMap((task) => [task, ...takeCancelledFrom(task)]));
  return [...tasksAtTop].map((task) => entryOf(task, []));
}

/** A parent waits until all of its subtasks are done, so the cancelled ones are listed after it. */
function takeCancelledFrom(top: SourceTask): SourceTask[] {
  return everyTask([top])
    .filter(isOpen)
    .flatMap((parent) => {
      const cancelled = parent.subtasks.filter(({ status }) => status === 'cancelled');
      parent.subtasks = parent.subtasks.filter(({ status }) => status !== 'cancelled');
      return cancelled;
    });
}

const unlessEmpty = <T extends { length: number }>(value: T) => (value.length ? value : undefined);
