import type { Graph, NodeRun, SideEffects } from '@bloom/contracts';
import type { Work } from '../../work/history/state.ts';
import { whyBuiltInOnly } from './capabilities.ts';

/** Of executing an action, apart from what Bloom then records. Any other's are `external`. */
const SIDE_EFFECTS: Partial<Record<string, SideEffects>> = {
  track_progress: 'none',
  write_prd: 'run_state',
};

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
    sideEffects: SIDE_EFFECTS[action] ?? 'external',
    writes,
  };
}

export const currentRun = ({ runs: { lifecycle: run } }: Work) =>
  run?.node ? describeNode(run.graph, run.node, run.visits[run.node] ?? 1) : null;

/** The current node, if it is one to offer to the project's runtime. */
export function delegatedRun(state: Work): NodeRun | undefined {
  const run = state.settings.runtime === 'openclaw_pilot' ? currentRun(state) : null;
  return run && !whyBuiltInOnly(run) ? run : undefined;
}
