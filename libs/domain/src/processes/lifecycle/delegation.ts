import type { Graph, NodeRun } from '@bloom/contracts';
import type { Work } from '../../work/history/state.ts';

type Capability = Pick<NodeRun, 'type' | 'action' | 'sideEffects' | 'writes'>;

/** All that may be executed outside Bloom. No setting adds to it. */
const CAPABILITIES = new Map<string, Capability>([
  [
    'track_progress',
    {
      type: 'tool',
      action: 'track_progress',
      sideEffects: 'none',
      writes: ['finished', 'settled'],
    },
  ],
  [
    'prd_authoring',
    { type: 'agent', action: 'write_prd', sideEffects: 'run_state', writes: ['prd', 'feedback'] },
  ],
]);

export const PILOT_NODES: readonly string[] = [...CAPABILITIES.keys()];

/**
 * The capability policy: why a node must stay with the built-in runtime, or null. A project's own
 * graph may give an allowed name to anything, so the name alone settles nothing.
 */
export function whyBuiltInOnly(run: Omit<NodeRun, 'visit'>): string | null {
  const { node, type, action, sideEffects, writes } = run;
  const allowed = CAPABILITIES.get(node);
  if (!allowed) return `${node} is outside the pilot, which has ${PILOT_NODES.join(' and ')}.`;
  if (type !== allowed.type)
    return `${node} has the type ${type}, and only ${allowed.type} is allowed.`;
  if (action !== allowed.action)
    return `${node} does ${action}, and only ${allowed.action} is allowed.`;
  if (sideEffects !== allowed.sideEffects) {
    return `${node} has the side effects "${sideEffects}", and only "${allowed.sideEffects}" is allowed.`;
  }
  const extra = writes.filter((channel) => !allowed.writes.includes(channel));
  return extra.length > 0 ? `${node} may not write to ${extra.join(', ')}.` : null;
}

/** Null for a node that has no action, such as one that waits for a person. */
export function describeNode(graph: Graph, name: string, visit: number): NodeRun | null {
  const node = graph.nodes[name];
  if (!node || !('action' in node)) return null;
  const { type, action, writes } = node;
  // Of executing the action, apart from what Bloom then records.
  const known = [...CAPABILITIES.values()].find((capability) => capability.action === action);
  return { node: name, visit, type, action, sideEffects: known?.sideEffects ?? 'external', writes };
}

export const currentRun = ({ runs: { lifecycle: run } }: Work) =>
  run?.node ? describeNode(run.graph, run.node, run.visits[run.node] ?? 1) : null;

/** The current node, if it is one to offer to the project's runtime. */
export function delegatedRun(state: Work): NodeRun | undefined {
  const run = state.settings.runtime === 'openclaw_pilot' ? currentRun(state) : null;
  return run && !whyBuiltInOnly(run) ? run : undefined;
}
