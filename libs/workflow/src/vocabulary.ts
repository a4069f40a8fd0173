import type { GraphNode } from '@bloom/contracts';

export interface Signature {
  /** Channels that the graph must have, written or not. */
  reads?: readonly string[];
  writes: readonly string[];
  /** Channels that an earlier node must have written. */
  needs?: readonly string[];
  /** For a mapped action: the channel whose items it understands. */
  over?: string;
  /** A run is resumed at its `reentry` only if it has passed such a node. */
  allowsReentry?: boolean;
}

/** What a graph's nodes may name. The engine knows none of it; its caller does the work. */
export interface Vocabulary {
  actions: Record<string, Signature & { node: 'agent' | 'tool' | 'mapped' }>;
  events: Record<string, Signature>;
  asks: Record<'approval' | 'open', Signature>;
  /** The channels that are written as a run starts. */
  inputs?: readonly string[];
}

/** Or what is wrong with the name. */
export function signatureOf(
  node: GraphNode,
  { actions, events, asks }: Vocabulary,
): Signature | string {
  if (node.type === 'human') return asks[node.ask];
  const [what, name, known] =
    node.type === 'event_wait'
      ? ['event', node.event, Object.entries(events)]
      : [
          `${node.type} action`,
          node.action,
          Object.entries(actions).filter(([, action]) => action.node === node.type),
        ];
  const names = known.map(([key]) => key).join(', ');
  return (
    known.find(([key]) => key === name)?.[1] ?? `unknown ${what} "${name}"; there are ${names}`
  );
}
