import { findCycle } from '@bloom/contracts';
import { nearest, type YamlPath } from '@bloom/settings';
import { MAX_DEPENDENCIES } from '../limits.ts';
import { isWithin, type Outlined, textOf } from './outline.ts';
import { quoted, type Report } from './report.ts';
import { readId, readIds } from './schema.ts';

/** Where a dependency is written and, unless that is the task's own `depends_on`, why it holds. */
interface Link {
  owner: Outlined;
  path: YamlPath;
  because?: string;
}
type Graph = Map<string, Map<string, Link>>;

/** Each search reads the whole plan, so a file with thousands of mistakes gets only so many. */
const MAX_SEARCHES = 50;

/** All that each task waits for, by id. Reports repeated ids, unknown ids and cycles. */
export function resolveDependencies(all: Outlined[], report: Report): Map<string, string[]> {
  const tasks = indexById(all, report);
  const graph = writtenLinks(all, tasks, report);
  if (!inheritLinks(graph, tasks, report)) return new Map();
  for (const task of tasks.values()) {
    for (const { id } of task.subtasks) {
      const because = `${task.id} finishes after its subtask ${id}`;
      graph.get(task.id)?.set(id, { owner: task, path: ['subtasks'], because });
    }
  }
  reportCycles(graph, report);
  return new Map([...graph].map(([id, links]) => [id, [...links.keys()]]));
}

function indexById(all: Outlined[], report: Report): Map<string, Outlined> {
  const tasks = new Map<string, Outlined>();
  for (const task of all.filter(({ id }) => id !== '')) {
    const first = tasks.get(task.id);
    if (!first) tasks.set(task.id, task);
    else {
      const line = report.lineOf(first.raw, 'id');
      const message = `The id ${quoted(task.id)} is already used on line ${line}.`;
      report.error(task.raw, ['id'], message, 'Give each task an id of its own.');
    }
  }
  return tasks;
}

function writtenLinks(all: Outlined[], tasks: Map<string, Outlined>, report: Report): Graph {
  const graph: Graph = new Map([...tasks.keys()].map((id) => [id, new Map<string, Link>()]));
  let searches = 0;
  const isKnown = (id: string, { owner, path }: Link) => {
    if (tasks.has(id)) return true;
    const others = () => [...tasks.keys()].filter((other) => other !== owner.id);
    const meant = searches++ < MAX_SEARCHES ? nearest(id, others()) : undefined;
    const hint = meant ? `Did you mean "${meant}"?` : 'Add that task, or remove this.';
    report.error(owner.raw, path, `No task has the id ${quoted(id)}.`, hint);
    return false;
  };

  for (const owner of all) {
    for (const [id, path] of dependsOn(owner)) {
      if (isKnown(id, { owner, path })) graph.get(owner.id)?.set(id, { owner, path });
    }
    const validator = readId(textOf(owner.raw.validation_task_id) ?? '');
    if (validator === '') continue;
    const because = `${validator} is the validation task of ${owner.id}`;
    const link = { owner, path: ['validation_task_id'], because };
    if (isKnown(validator, link)) graph.get(validator)?.set(owner.id, link);
  }
  return graph;
}

function dependsOn({ raw: { depends_on: written } }: Outlined): [string, YamlPath][] {
  if (typeof written === 'string') return readIds(written).map((id) => [id, ['depends_on']]);
  if (!Array.isArray(written)) return [];
  return written.flatMap((item, index): [string, YamlPath][] =>
    typeof item === 'string' ? [[readId(item), ['depends_on', index]]] : [],
  );
}

/** Subtasks wait for what their parent waits for, other than its own subtasks. */
function inheritLinks(graph: Graph, tasks: Map<string, Outlined>, report: Report): boolean {
  let count = 0;
  for (const task of tasks.values()) {
    const { parent } = task;
    const links = graph.get(task.id) ?? new Map<string, Link>();
    for (const [id, link] of (parent && graph.get(parent.id)) ?? []) {
      if (!parent || links.has(id) || isWithin(tasks.get(id), parent)) continue;
      links.set(id, { ...link, because: `${task.id} waits for what its parent waits for` });
    }
    count += links.size;
    if (count > MAX_DEPENDENCIES) {
      const message = `The plan is over the limit of ${MAX_DEPENDENCIES.toLocaleString('en')} dependencies, counting those that subtasks inherit.`;
      report.error(task.raw, ['id'], message, 'Depend on one task that gathers the others.');
      return false;
    }
  }
  return true;
}

function reportCycles(graph: Graph, report: Report): void {
  let tasks = [...graph].map(([id, links]) => ({ id, dependsOn: [...links.keys()] }));
  for (let searches = 0; searches < MAX_SEARCHES; searches++) {
    const cycle = findCycle(tasks);
    if (!cycle) return;
    const links = cycle.flatMap((id, index) => graph.get(id)?.get(cycle[index + 1] ?? '') ?? []);
    const blamed = links.find(({ because }) => !because) ?? links[0];
    if (!blamed) return;
    const { owner, path } = blamed;
    const reasons = links.flatMap(({ because }) => because ?? []).slice(0, 3);
    const shown = cycle.length > 20 ? [...cycle.slice(0, 10), '…', ...cycle.slice(-9)] : cycle;
    const hint = `Remove one of these dependencies${reasons.length > 0 ? ` (${reasons.join('; ')})` : ''}.`;
    report.error(owner.raw, path, `The dependencies form a cycle: ${shown.join(' → ')}.`, hint);
    const reported = new Set(cycle);
    tasks = tasks.filter(({ id }) => !reported.has(id));
  }
}
