import type { GraphView } from '@bloom/contracts';
import { oneLine } from '../../kernel/wording.ts';
import { namesOurs, onRecord } from '../../processes/decisions/binding.ts';
import { revertedTasks } from '../../work/history/reverts.ts';
import { allTasks, statusOf } from '../../work/tasks/state.ts';
import type { ProjectState } from '../state.ts';

type Node = GraphView['nodes'][number];
type Edge = GraphView['edges'][number];

class Builder {
  readonly #nodes = new Map<string, Node>();
  readonly #edges = new Map<string, Edge>();

  node(type: Node['type'], name: string, label = name, status: string | null = null): string {
    const id = `${type}:${name}`;
    if (!this.#nodes.has(id)) this.#nodes.set(id, { id, type, label, status });
    return id;
  }

  edges(from: string, type: Edge['type'], targets: readonly string[]): void {
    for (const to of targets) this.#edges.set(`${from} ${type} ${to}`, { from, type, to });
  }

  /** A record may name what was never planned. */
  build(): Pick<GraphView, 'nodes' | 'edges'> {
    const edges = [...this.#edges.values()].filter(({ to }) => this.#nodes.has(to));
    return { nodes: [...this.#nodes.values()], edges };
  }
}

const named = (type: Node['type'], names: readonly string[]) =>
  names.map((name) => `${type}:${name}`);

export function graphView(state: ProjectState): GraphView {
  const graph = new Builder();
  const { landings, approvals } = state.history;
  for (const { id, text } of state.plan.prd?.requirements ?? [])
    graph.node('requirement', id, text, 'current');
  for (const { id, text } of landings.flatMap(({ requirements }) => requirements).reverse()) {
    graph.node('requirement', id, text, 'dropped');
  }
  for (const { id, by } of approvals) graph.node('approval', id, `${id}, by ${by}`);

  for (const task of allTasks(state)) {
    const { id, title, requirements, dependsOn, follows = task.reverts?.task } = task.spec;
    const node = graph.node('task', id, title, statusOf(state, task));
    graph.edges(node, 'serves', named('requirement', requirements));
    graph.edges(node, 'depends_on', named('task', dependsOn));
    graph.edges(node, 'follows', named('task', follows ? [follows] : []));
  }
  addDecisions(graph, state);
  for (const { task, commit, pull, target, files, decisions } of landings) {
    const change = graph.node(
      'change',
      commit,
      pull ? `#${pull.number}` : `${task} into ${target}`,
    );
    const landed = graph.node('commit', commit, commit.slice(0, 8));
    graph.edges(change, 'delivers', named('task', [task]));
    graph.edges(change, 'lands', [landed]);
    graph.edges(
      landed,
      'touches',
      files.map((file) => graph.node('file', file)),
    );
    graph.edges(`task:${task}`, 'built_on', named('decision', decisions));
  }
  const passedOver = state.decisions.byRepo.flatMap(({ repo, passedOver = [] }) =>
    passedOver.map((file) => ({ repo, ...file })),
  );
  return {
    ...graph.build(),
    coverage: coverageOf(state),
    ...(passedOver.length > 0 && { passedOver }),
  };
}

function addDecisions(graph: Builder, state: ProjectState): void {
  const records = onRecord(state);
  for (const record of records) {
    const { key, id, title, status, affects, motivates, derivesFrom } = record;
    const node = graph.node('decision', key, id ? `${id} ${title}` : title, status);
    const replaced = records.filter(({ supersededBy }) => supersededBy === key);
    graph.edges(
      node,
      'supersedes',
      named(
        'decision',
        replaced.map((other) => other.key),
      ),
    );
    graph.edges(
      node,
      'affects',
      affects.paths.map((path) => graph.node('file', path)),
    );
    if (!namesOurs(state, record)) continue;
    graph.edges(node, 'affects', named('requirement', affects.requirements));
    graph.edges(node, 'motivates', named('task', motivates));
    if (!derivesFrom) continue;
    const { approval, by } = derivesFrom;
    graph.edges(node, 'derives_from', [graph.node('approval', approval, `${approval}, by ${by}`)]);
  }
}

function coverageOf(state: ProjectState): GraphView['coverage'] {
  const tasks = allTasks(state);
  const lastLanding = new Map(state.history.landings.map((landing) => [landing.task, landing]));
  const undone = revertedTasks(state);
  return (state.plan.prd?.requirements ?? []).map(({ id, text }) => {
    const planned = tasks.filter(({ spec, phase, reverts }) => {
      if (!spec.requirements.includes(id) || phase === 'cancelled' || reverts) return false;
      // Work that was done for other words has given way to its rework.
      const then = lastLanding.get(spec.id)?.requirements.find((each) => each.id === id);
      return phase !== 'done' || oneLine(then?.text ?? text) === oneLine(text);
    });
    const merged = planned.filter(({ spec, phase }) => phase === 'done' && !undone.has(spec.id));
    const evidence = merged.flatMap(
      ({ spec, reviews }) =>
        reviews.at(-1)?.criteria.map((each) => ({ ...each, task: spec.id })) ?? [],
    );
    const ids = (list: typeof tasks) => list.map(({ spec }) => spec.id);
    return { id, text, planned: ids(planned), merged: ids(merged), evidence };
  });
}
