import type { Graph, NodeRun } from '@bloom/contracts';
import type { ProjectState } from '../state.ts';
import { actions } from './actions.ts';
import { whyBuiltInOnly } from './capabilities.ts';

/** Null for a node that has no action, such as one that waits for a person. */
export function describeNode(graph: Graph, name: string, visit: number): NodeRun | null {
  const node = graph.nodes[name];
  if (!node || !('action' in node)) return null;
  const { type, action, writes } = node;
  return {
    node: name,
    visit,
    type,
    action,
    sideEffects: actions[action]?.sideEffects ?? 'external',
    writes,
  };
}

export const currentRun = ({ run }: ProjectState) =>
  run?.node ? describeNode(run.graph, run.node, run.visits[run.node] ?? 1) : null;

/** The current node, if it is one to offer to the project's runtime. */
export function delegatedRun(state: ProjectState): NodeRun | undefined {
  const run = state.settings.runtime === 'openclaw_pilot' ? currentRun(state) : null;
  return run && !whyBuiltInOnly(run) ? run : undefined;
}
