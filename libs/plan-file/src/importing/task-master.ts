import { nearest } from '@bloom/settings';
import { z } from 'zod';
import { MAX_IMPORT_DEPTH, MAX_TASKS } from '../limits.ts';
import { asTaskId, makeIdsUnique } from './ids.ts';
import { runInOrder } from './order.ts';
import {
  everyTask,
  ImportError,
  overLimit,
  paragraphs,
  plainText,
  some,
  type SourcePlan,
  type SourceTask,
} from './source-task.ts';

const Id = z.union([z.string(), z.number()], 'Expected a number or text').transform(String);
const Line = z.string().transform((text) => plainText(text).trim());
/** Models write these files, and give a list where Task Master has text, or the reverse. */
const Lines = z
  .union([Line.transform((text) => [text]), z.array(Line)], 'Expected text')
  .nullish()
  .transform((lines) => lines?.filter(Boolean) ?? []);
const Prose = Lines.transform((lines) => lines.join('\n'));

const Fields = z.object({
  id: Id,
  title: Prose,
  status: Prose,
  priority: Id.nullish(),
  dependencies: z.array(Id).nullish(),
  description: Prose,
  details: Prose,
  implementationApproach: Prose,
  technicalConstraints: Lines,
  codebasePatterns: Lines,
  scopeBoundaries: z.object({ included: Prose, excluded: Prose }).nullish(),
  relevantFiles: z.array(z.object({ path: Line, description: Prose, action: Prose })).nullish(),
  testStrategy: Prose,
  acceptanceCriteria: Lines,
});
type Task = z.output<typeof Fields> & { subtasks?: Task[] | null };

const TooDeep = z.never(`Subtasks are over the limit of ${MAX_IMPORT_DEPTH} levels`);
const taskAt = (depth: number): z.ZodType<Task> =>
  Fields.extend({
    subtasks: z.array(depth < MAX_IMPORT_DEPTH ? taskAt(depth + 1) : TooDeep).nullish(),
  });

const TaskList = z.object({ tasks: z.array(z.unknown()) });

const STATUSES = new Map<string, SourceTask['status']>([
  ['', 'todo'],
  ['pending', 'todo'],
  ['todo', 'todo'],
  ['inprogress', 'todo'],
  ['done', 'done'],
  ['completed', 'done'],
  ['cancelled', 'cancelled'],
  ['canceled', 'cancelled'],
]);

export interface TagChoice {
  /** The tag that was asked for. */
  tag?: string;
  /** The one that Task Master is on. */
  currentTag?: string;
}

/** Reads one tag of a tasks.json. A file from before Task Master had tags is its tag `master`. */
export function readTaskMaster(text: string, choice: TagChoice): SourcePlan & { tag: string } {
  const warnings: string[] = [];
  const tags = tagsIn(text);
  const tag = chooseTag(tags, choice, warnings);
  const listed = tags.get(tag) ?? [];
  if (countOf(listed) > MAX_TASKS) throw overLimit(MAX_TASKS, 'tasks');
  const { data, error } = z.array(taskAt(0)).safeParse(listed);
  if (error) {
    const faults = error.issues.map(
      ({ path, message }) => `tasks${z.core.toDotPath(path)}: ${message}`,
    );
    throw new ImportError(
      [`Correct these in the tag ${tag}:`, ...faults.slice(0, 10)].join('\n  '),
    );
  }

  const held = new Map<SourceTask, string>();
  const tasks = data.map((task) => convert(task, undefined, held));
  const all = everyTask(tasks);
  makeIdsUnique(all, warnings);
  for (const parent of all) orderSubtasks(parent);
  if (held.size > 0) {
    const list = some([...held].map(([{ id }, status]) => `${id} (${status})`));
    warnings.push(
      `These are blocked, so that no agent starts them: ${list}. Set each one's status to todo, done or cancelled.`,
    );
  }
  return { tag, tasks, warnings };
}

/** Before the tasks are parsed, which takes far longer. */
function countOf(tasks: unknown[]): number {
  const all = tasks.slice(0, MAX_TASKS + 1);
  for (const task of all) {
    const { subtasks } = Object(task) as { subtasks?: unknown };
    if (Array.isArray(subtasks)) all.push(...(subtasks as unknown[]).slice(0, MAX_TASKS));
    if (all.length > MAX_TASKS) break;
  }
  return all.length;
}

function tagsIn(text: string): Map<string, unknown[]> {
  let file: object;
  try {
    file = JSON.parse(text) as object;
  } catch (error) {
    throw new ImportError(`It is not valid JSON: ${(error as Error).message}. Correct it first.`);
  }
  const lists: [string, unknown][] = [['master', file], ...Object.entries(file)];
  return new Map(
    lists.flatMap(([tag, value]) => {
      const tasks = TaskList.safeParse(value).data?.tasks;
      return tasks?.length ? [[tag, tasks]] : [];
    }),
  );
}

function chooseTag(tags: Map<string, unknown[]>, choice: TagChoice, warnings: string[]): string {
  const names = [...tags.keys()];
  if (names.length === 0) throw new ImportError('It has no tasks.');
  if (choice.tag !== undefined) {
    if (tags.has(choice.tag)) return choice.tag;
    const meant = nearest(choice.tag, names);
    const hint = meant ? `Did you mean "${meant}"?` : `These have: ${some(names)}.`;
    throw new ImportError(`No tag "${choice.tag}" has tasks. ${hint}`);
  }
  const likely = names.length === 1 ? names : [choice.currentTag, 'master'];
  const tag = likely.find((name) => name !== undefined && tags.has(name));
  if (tag === undefined) {
    throw new ImportError(`It has several tags: ${some(names)}. Choose one with --tag.`);
  }
  const others = names.filter((name) => name !== tag);
  if (others.length > 0) {
    warnings.push(`Only the tag ${tag} was imported. --tag takes another: ${some(others)}.`);
  }
  return tag;
}

/** A subtask's id is usually a number that counts from 1 under each parent. */
const fullId = (id: string, parent: string | undefined) =>
  asTaskId(parent === undefined || id.startsWith(`${parent}.`) ? id : `${parent}.${id}`);

function convert(task: Task, parent: string | undefined, held: Map<SourceTask, string>) {
  const id = fullId(task.id, parent);
  const word = task.status.toLowerCase().replace(/[\s_-]/g, '');
  const converted: SourceTask = {
    id,
    title: task.title.replace(/\s+/g, ' ') || `Task ${id}`,
    status: STATUSES.get(word) ?? 'blocked',
    details: detailsOf(task),
    background: word === 'inprogress' ? ['This was begun already: look for what exists.'] : [],
    criteria: task.acceptanceCriteria,
    paths: (task.relevantFiles ?? []).flatMap(({ path, action }) =>
      path && action !== 'reference' ? path : [],
    ),
    priority: task.priority ?? undefined,
    dependsOn: (task.dependencies ?? []).map(asTaskId),
    subtasks: [],
  };
  if (converted.status === 'blocked') held.set(converted, task.status);
  converted.subtasks = (task.subtasks ?? []).map((subtask) => convert(subtask, id, held));

  // In a subtask, a plain number means a sibling if there is one, and else a task at the top.
  const siblings = new Set(converted.subtasks.map((subtask) => subtask.id));
  for (const subtask of converted.subtasks) {
    subtask.dependsOn = subtask.dependsOn.map((written) => {
      const sibling = fullId(written, id);
      return siblings.has(sibling) && sibling !== subtask.id ? sibling : written;
    });
  }
  return converted;
}

function detailsOf(task: Task): string {
  const under = (heading: string, text = '') => text && `${heading}:\n${text}`;
  const list = (lines: string[]) => lines.map((line) => `- ${line}`).join('\n');
  const files = (task.relevantFiles ?? []).map((file) => `${file.path}: ${file.description}`);
  return paragraphs(
    task.description,
    task.details,
    under('Approach', task.implementationApproach),
    under('Constraints', list(task.technicalConstraints)),
    under('Patterns to follow', list(task.codebasePatterns)),
    under('In scope', task.scopeBoundaries?.included),
    under('Out of scope', task.scopeBoundaries?.excluded),
    under('Files', list(files)),
    // Not a criterion for review: it often has steps by hand, which no diff can show.
    under('How to test it', task.testStrategy),
  );
}

/** Task Master does one at a time, so a list with no dependencies among it is meant in order. */
function orderSubtasks({ subtasks }: SourceTask): void {
  const ids = new Set(subtasks.map(({ id }) => id));
  if (subtasks.some(({ dependsOn }) => dependsOn.some((id) => ids.has(id)))) return;
  runInOrder(subtasks.map((subtask) => [subtask]));
}
