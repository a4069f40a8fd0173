import { MAX_DEPENDENCIES } from '../limits.ts';
import { makeIdsUnique } from './ids.ts';
import { runInOrder } from './order.ts';
import {
  everyTask,
  ImportError,
  overLimit,
  paragraphs,
  some,
  type SourcePlan,
  type SourceTask,
} from './source-task.ts';
import {
  CHECKPOINT,
  type Item,
  outlineOf,
  PHASE,
  type Phase,
  TASK_ID,
} from './spec-kit-outline.ts';

const MAX_TITLE = 100;

/** Such as `[P] [US1]`, before the description. */
const LABELS = /^(?:[*`]{0,2}\[[^\]]{1,20}\](?!\()[*`:]{0,3} *)*/;
const CHECKBOX = /^\s*[-*+] \[([^P]?)\] /;
const IDS = String.raw`${TASK_ID}(?:(?:[ ,&+/–-]|and|to|through){1,8}${TASK_ID}){0,200}`;
const WAITS_FOR = String.raw`(?:depends(?: on)?|dependenc(?:y|ies)|requires|blocked by|after)[*: ]{1,5}(${IDS})`;

/** Spec Kit has tests written first, to fail, and Bloom merges no task whose tests fail. */
const KEEP_TESTS_PASSING =
  'Each task is verified and merged on its own, so leave the tests passing. Mark a test as skipped ' +
  'if its code comes in a later task, and enable the skipped tests that your code makes pass.';

/** Reads a tasks.md. `path` is where agents find it in the repo, if they can. */
export function readSpecKit(text: string, path: string | undefined): SourcePlan {
  const warnings: string[] = [];
  const outline = outlineOf(text);
  const phases = withoutRecaps(outline, warnings);
  const origin = path && `This task is from ${path}. Read the spec.md and plan.md beside it.`;
  const runs = phases.flatMap((phase) => batchesOf(phase, paragraphs(origin, KEEP_TESTS_PASSING)));
  const tasks = runs.flat();
  if (tasks.length === 0)
    throw new ImportError('It has no task, such as "- [ ] T001 Add a model".');

  const all = everyTask(tasks);
  makeIdsUnique(all, warnings);
  addStatedDependencies(all, outline);
  runInOrder(runs);
  for (const { subtasks } of all) runInOrder(subtasks.map((subtask) => [subtask]));

  const held = all.filter(({ status }) => status === 'blocked').map(({ id }) => id);
  if (held.length > 0) {
    warnings.push(
      `These are blocked, as their checkbox is neither empty nor ticked: ${some(held)}. Set each one's status to todo, done or cancelled.`,
    );
  }
  const unnamed = outline
    .flat()
    .flatMap(({ prose }) => prose.filter((line) => CHECKBOX.test(line)));
  if (unnamed.length > 0) {
    const first = unnamed[0]?.replace(CHECKBOX, '').slice(0, MAX_TITLE);
    warnings.push(
      `Checkboxes with no id such as T001 did not become tasks: ${unnamed.length}, from "${first}" on.`,
    );
  }
  return { tasks, warnings };
}

/**
 * A part that only lists earlier ids again, such as a summary of progress, adds no work. Its ticks
 * count for tasks that have no checkbox of their own. A numbered phase is never such a part.
 */
function withoutRecaps(phases: Phase[], warnings: string[]): Phase[] {
  const seen = new Map<string, Item>();
  return phases.filter((phase) => {
    const items = phase.flatMap((section) => section.items);
    const [{ heading }] = phase;
    if (items.length === 0 || PHASE.test(heading) || items.some(({ id }) => !seen.has(id))) {
      for (const item of items) seen.set(item.id, item);
      return true;
    }
    for (const { id, mark } of items) {
      const first = seen.get(id);
      if (first) first.mark ??= mark;
    }
    const ids = some(items.map(({ id }) => id));
    warnings.push(`"${heading}" was left out, as it only repeats ${ids}.`);
    return false;
  });
}

/** A phase's tasks. Neighbours marked `[P]` make one batch, and any other task is a batch alone. */
function batchesOf(phase: Phase, advice: string): SourceTask[][] {
  const [first] = phase;
  const notes = (lines: string[]) => textOf(lines.filter((line) => !CHECKPOINT.test(line)));
  const checkpoints = phase.flatMap(({ lines }) => lines.filter((line) => CHECKPOINT.test(line)));
  const ofPhase = paragraphs(
    first.heading && `It belongs to "${first.heading}".`,
    notes(first.lines),
    checkpoints.join('\n'),
  );
  return phase.flatMap((section) => {
    const ofSection = section === first ? '' : paragraphs(section.heading, notes(section.lines));
    const batches: SourceTask[][] = [];
    let together: SourceTask[] | undefined;
    for (const item of section.items) {
      const task = { ...convert(item), phase: first.heading || undefined };
      task.background = [advice, ofPhase, ofSection];
      const isParallel = /(?:^|[\s*`\]])\[P\](?!\()/.test(item.text);
      if (isParallel && together) together.push(task);
      else batches.push([task]);
      together = isParallel ? batches.at(-1) : undefined;
    }
    return batches;
  });
}

/** Lines as one text, less their common indent and any horizontal rules. */
function textOf(all: string[]): string {
  const lines = all.filter((line) => !/^-{3,}$/.test(line));
  const indent = lines.reduce(
    (least, line) => (line ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  const text = lines.map((line) => line.slice(indent)).join('\n');
  return text.replace(/\n{3,}/g, '\n\n').trim();
}

function convert(item: Item): SourceTask {
  const description = item.text.replace(LABELS, '');
  const title = description.replace(/~~|\*\*/g, '').replace(/^[-–—:] /, '');
  const letters = [...title];
  return {
    id: item.id,
    title: letters.length > MAX_TITLE ? shortened(letters) : title.trim() || item.id,
    status: statusOf(item),
    details: paragraphs(item.text.replace(/^\[P\] */, ''), textOf(item.lines)),
    background: [],
    criteria: [],
    paths: pathsIn(description),
    dependsOn: [],
    subtasks: item.items.map(convert),
  };
}

/** A title becomes a commit's subject. The whole description is in the instructions. */
function shortened(letters: string[]): string {
  const start = letters.slice(0, MAX_TITLE - 1).join('');
  return `${start.replace(/ \S{0,40}$/, '')}…`;
}

function statusOf({ mark, isStruckOut, text, lines }: Item): SourceTask['status'] {
  if (mark === undefined && !isStruckOut) {
    const marks = lines.flatMap((line) => CHECKBOX.exec(line)?.[1] ?? []);
    const areTicked = marks.length > 0 && marks.every((each) => /x/i.test(each));
    return areTicked || /✅|\[x\]/i.test(text) ? 'done' : 'todo';
  }
  if (/[x✓✔✅]/i.test(mark ?? '')) return 'done';
  if (isStruckOut) return 'cancelled';
  return mark?.trim() ? 'blocked' : 'todo';
}

/** Words that name a file in a folder, such as `src/models/order.py`. */
function pathsIn(description: string): string[] {
  const words = description.split(/[\s`(),;]+/).map((word) => word.replace(/[.:]$/, ''));
  return [...new Set(words.filter((word) => /^(?:[\w.@-]+\/)+[\w.-]*\.\w{1,10}$/.test(word)))];
}

/** Reads "(depends on T012, T013)" in a task, and "T008 blocks T009" or the like outside one. */
function addStatedDependencies(tasks: SourceTask[], outline: Phase[]): void {
  const ids = tasks.map(({ id }) => id);
  const places = new Map(ids.map((id, index) => [id, index]));
  let count = 0;
  const spend = (links: number) => {
    if ((count += links) > MAX_DEPENDENCIES) throw overLimit(MAX_DEPENDENCIES, 'dependencies');
  };
  const range = new RegExp(`(${TASK_ID})(?: ?(?:[–-]|to|through) ?(${TASK_ID}))?`, 'g');
  const idsIn = (list = '') =>
    [...list.matchAll(range)].flatMap(([, from = '', to = from]) => {
      const [start = -1, end = -1] = [places.get(from), places.get(to)];
      const between = start !== -1 && start <= end ? ids.slice(start, end + 1) : [from, to];
      spend(between.length);
      return between;
    });
  const link = (waiting: string[], awaited: string[]) => {
    spend((waiting.length - 1) * awaited.length);
    for (const id of waiting) {
      const task = tasks[places.get(id) ?? -1];
      task?.dependsOn.push(...awaited.filter((other) => other !== id));
    }
  };

  const inTask = new RegExp(String.raw`\b${WAITS_FOR}`, 'gi');
  for (const { id, details } of tasks) {
    for (const [, list] of details.matchAll(inTask)) link([id], idsIn(list));
  }
  const statement = new RegExp(
    String.raw`^[-* ]{0,8}(${IDS})[*: ]{1,4}(?:blocks (${IDS})|${WAITS_FOR})`,
  );
  for (const line of outline.flat().flatMap(({ prose }) => prose)) {
    const [, subject, blocked, awaited] = statement.exec(line) ?? [];
    if (blocked) link(idsIn(blocked), idsIn(subject));
    else if (awaited) link(idsIn(subject), idsIn(awaited));
  }
}
