import type {
  DecisionView,
  GraphView,
  LandingView,
  ProofSummary,
  Requirement,
} from '@bloom/contracts';
import { oneLine } from '../../kernel/wording.ts';
import { findProof, isReworded, ownProofs, type Proof } from '../../processes/acceptance/state.ts';
import { proofView } from '../../processes/acceptance/views.ts';
import { builtOn, namesOurs, onRecord } from '../../processes/decisions/binding.ts';
import { requestOf } from '../../processes/lifecycle/small-fix.ts';
import { isSimulated } from '../../work/history/labels.ts';
import { allTasks, placeOf, stands, statusOf, taskOf, tasksWhere } from '../../work/tasks/state.ts';
import type { ProjectState } from '../state.ts';

function summaryOf(state: ProjectState, proof: Proof): ProofSummary {
  const { status, note, checks } = proofView(state, proof);
  return {
    status,
    note,
    checks: checks.map(({ id, name, verdict, explanation }) => ({
      id,
      name,
      verdict,
      explanation,
    })),
  };
}

/** A requirement as it stands now, beside how a landing had it. */
function today(state: ProjectState, then: Requirement) {
  const proof = findProof(state.acceptance, then.id);
  const stands = proof && !isReworded(then, proof.requirement);
  return { now: proof?.requirement.text ?? null, proof: stands ? summaryOf(state, proof) : null };
}

const followingTasks = tasksWhere(
  ({ spec, reverts, phase }) => (spec.follows ?? reverts) && phase !== 'cancelled',
);

/** Oldest first. */
export function landingViews(state: ProjectState): LandingView[] {
  const records = decisionViews(state);
  const followers = followingTasks(state);
  const order = (id: string) => placeOf(state, id);

  return state.history.landings.map(({ fingerprints, ...landing }) => {
    const task = taskOf(state, landing.task);
    const { id, title, repo = '', follows = id } = task.spec;
    const spend = state.budget.byTask[id];
    const followedBy = followers.filter(
      ({ spec, reverts }) =>
        reverts?.task === id ||
        spec.id === task.revertedBy ||
        (spec.follows === follows && order(spec.id) > order(id)),
    );
    const mends = state.acceptance.proofs.flatMap(({ earlier, requirement, fixes }) =>
      earlier && fixes.includes(id)
        ? { ...requirement, project: earlier.project, projectName: earlier.projectName }
        : [],
    );
    return {
      ...landing,
      ...(mends.length > 0 && { mends }),
      project: state.id,
      repo,
      task: { id, title, agent: task.agent ?? task.pull?.author ?? null },
      simulated: isSimulated(state, task),
      requirements: landing.requirements.map((each) => ({ ...each, ...today(state, each) })),
      request: requestOf(state, id),
      decisions: records.filter(({ key }) => landing.decisions.includes(key)),
      followedBy: followedBy.map(({ spec }) => spec.id),
      revertedBy: task.revertedBy,
      spentUsd: spend?.usd ?? 0,
      unpricedTokens: spend?.unpricedTokens ?? 0,
    };
  });
}

export const decisionViews = (state: ProjectState): DecisionView[] =>
  onRecord(state).map((record) => ({ ...record, builtOn: builtOn(state, record.key) }));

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

  /** To the nodes of one type that have these names. */
  edges(from: string, type: Edge['type'], toType: Node['type'], names: readonly string[]): void {
    for (const to of names.map((name) => `${toType}:${name}`))
      this.#edges.set(`${from} ${type} ${to}`, { from, type, to });
  }

  /** A record may name what was never planned. */
  build(): Pick<GraphView, 'nodes' | 'edges'> {
    const edges = [...this.#edges.values()].filter(({ to }) => this.#nodes.has(to));
    return { nodes: [...this.#nodes.values()], edges };
  }
}

export function graphView(state: ProjectState): GraphView {
  const graph = new Builder();
  const { landings, approvals } = state.history;
  const coverage = coverageOf(state);
  for (const { id, text, status, checks } of coverage) {
    graph.node('requirement', id, text, status);
    for (const check of checks) {
      const node = graph.node('check', check.id, check.name, check.verdict);
      graph.edges(node, 'checks', 'requirement', [id]);
    }
  }
  for (const { id, text } of landings.flatMap(({ requirements }) => requirements).reverse()) {
    graph.node('requirement', id, text, 'dropped');
  }
  for (const { id, by } of approvals) graph.node('approval', id, `${id}, by ${by}`);

  for (const task of allTasks(state)) {
    const { id, title, requirements, dependsOn, follows = task.reverts?.task } = task.spec;
    const node = graph.node('task', id, title, task.revertedBy ? 'reverted' : statusOf(task));
    graph.edges(node, 'serves', 'requirement', requirements);
    graph.edges(node, 'depends_on', 'task', dependsOn);
    graph.edges(node, 'follows', 'task', follows ? [follows] : []);
  }
  addDecisions(graph, state);
  for (const { task, commit, pull, target, files, decisions } of landings) {
    const label = pull ? `#${pull.number}` : `${task} into ${target}`;
    const change = graph.node('change', commit, label);
    const landed = graph.node('commit', commit, commit.slice(0, 8));
    for (const file of files) graph.node('file', file);
    graph.edges(change, 'delivers', 'task', [task]);
    graph.edges(change, 'lands', 'commit', [commit]);
    graph.edges(landed, 'touches', 'file', files);
    graph.edges(`task:${task}`, 'built_on', 'decision', decisions);
  }
  const passedOver = state.decisions.byRepo.flatMap(({ repo, passedOver = [] }) =>
    passedOver.map((file) => ({ repo, ...file })),
  );
  return {
    ...graph.build(),
    coverage,
    ...(passedOver.length > 0 && { passedOver }),
  };
}

function addDecisions(graph: Builder, state: ProjectState): void {
  const records = onRecord(state);
  for (const record of records) {
    const { key, id, title, status, affects, motivates, derivesFrom } = record;
    const node = graph.node('decision', key, id ? `${id} ${title}` : title, status);
    const replaced = records.flatMap((other) => (other.supersededBy === key ? other.key : []));
    for (const path of affects.paths) graph.node('file', path);
    graph.edges(node, 'supersedes', 'decision', replaced);
    graph.edges(node, 'affects', 'file', affects.paths);
    if (!namesOurs(state, record)) continue;
    graph.edges(node, 'affects', 'requirement', affects.requirements);
    graph.edges(node, 'motivates', 'task', motivates);
    if (!derivesFrom) continue;
    const { approval, by } = derivesFrom;
    graph.node('approval', approval, `${approval}, by ${by}`);
    graph.edges(node, 'derives_from', 'approval', [approval]);
  }
}

function coverageOf(state: ProjectState): GraphView['coverage'] {
  const tasks = allTasks(state);
  const lastLanding = new Map(state.history.landings.map((landing) => [landing.task, landing]));
  return ownProofs(state.acceptance).map((proof) => {
    const { id, text } = proof.requirement;
    const planned = tasks.filter(({ spec, phase, reverts }) => {
      if (!spec.requirements.includes(id) || phase === 'cancelled' || reverts) return false;
      // Work that was done for other words has given way to its rework.
      const then = lastLanding.get(spec.id)?.requirements.find((each) => each.id === id);
      return phase !== 'done' || oneLine(then?.text ?? text) === oneLine(text);
    });
    const merged = planned.filter(stands);
    const evidence = merged.flatMap(
      ({ spec, reviews }) =>
        reviews.at(-1)?.criteria.map((each) => ({ ...each, task: spec.id })) ?? [],
    );
    const ids = (list: typeof tasks) => list.map(({ spec }) => spec.id);
    return {
      ...proof.requirement,
      ...summaryOf(state, proof),
      planned: ids(planned),
      merged: ids(merged),
      evidence,
    };
  });
}
