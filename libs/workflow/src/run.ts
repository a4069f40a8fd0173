import type { EventOf, Graph, GraphNode, Writes } from '@bloom/contracts';
import { initialChannels, write } from './channels.ts';
import { firstLine, guardHolds } from './guards.ts';

export const END = 'end';
const PATH_KEPT = 200;
/** Far above any real run. A graph that loops would otherwise spin, or spend, for ever. */
const MAX_VISITS = 100;

export type RunEvent = EventOf<
  'RunStarted' | 'RunResumed' | 'NodeEntered' | 'ItemFinished' | 'NodeFinished' | 'RunEnded'
>;

/** A run is suspended at `node` until its caller finishes that node. */
export interface Run {
  graph: Graph;
  channels: Writes;
  /** Null once the run has ended. */
  node: string | null;
  /** What the finished items of a mapped node wrote, by their place in its list. */
  items: Record<number, Writes>;
  path: string[];
  visits: Record<string, number>;
  fault?: string;
  /** It ended because the owner said no to what it showed them. */
  declined?: boolean;
}

export function evolveRun(run: Run | null, event: RunEvent): Run | null {
  if (event.type === 'RunStarted') {
    const { graph, writes } = event.data;
    const channels = write(graph, initialChannels(graph), writes);
    return { graph, channels, node: null, items: {}, path: [], visits: {} };
  }
  if (!run) return run;
  switch (event.type) {
    case 'NodeEntered': {
      const { node } = event.data;
      const path = [...run.path, node].slice(-PATH_KEPT);
      const visits = { ...run.visits, [node]: visitsTo(run, node) + 1 };
      return { ...run, node, items: {}, path, visits };
    }
    case 'RunResumed': {
      // What was gathered has been reported, so the new spell gathers its own.
      const fresh = Object.entries(initialChannels(run.graph)).filter(
        ([name]) => run.graph.channels[name]?.reducer === 'append',
      );
      const channels = { ...run.channels, ...Object.fromEntries(fresh) };
      return { ...run, channels, visits: {}, declined: undefined };
    }
    case 'ItemFinished':
      return { ...run, items: { ...run.items, [event.data.item]: event.data.writes } };
    case 'NodeFinished':
      return afterNode(run, event.data.writes);
    case 'RunEnded':
      return { ...run, node: null, fault: event.data.fault, declined: event.data.declined };
  }
}

function afterNode(run: Run, writes: Writes): Run {
  // In the list's order, not the order of finishing, so that the result is the same every time.
  const all = [...Object.values(run.items), writes];
  const channels = all.reduce((old, next) => write(run.graph, old, next), run.channels);
  return { ...run, channels, items: {} };
}

const visitsTo = ({ visits }: Run, node: string) =>
  (Object.hasOwn(visits, node) ? visits[node] : 0) ?? 0;

export function currentNode(run: Run | null): GraphNode | undefined {
  return run?.node ? run.graph.nodes[run.node] : undefined;
}

export function startRun(graph: Graph, writes: Writes, at = graph.start): RunEvent[] {
  return [{ type: 'RunStarted', data: { graph, writes } }, enter(at)];
}

/** Sets a run that has ended going again: by default where its graph says, if it does. */
export function resumeRun(run: Run, at = run.graph.reentry): RunEvent[] {
  return at && !run.node && !run.fault ? [{ type: 'RunResumed', data: {} }, enter(at)] : [];
}

/** The nodes that can follow `from`, itself included, going on only through those that `passes`. */
export function nodesFrom(
  { nodes }: Graph,
  from: string,
  passes: (node: GraphNode) => boolean = () => true,
): Set<string> {
  const reached = new Set([from]);
  for (const name of reached) {
    const node = Object.hasOwn(nodes, name) ? nodes[name] : undefined;
    if (node && passes(node)) for (const { to } of node.next) reached.add(to);
  }
  return reached;
}

/** Resumes the run with what its node wrote, and takes the first edge whose guard holds. */
export function finishNode(run: Run, writes: Writes): RunEvent[] {
  const node = currentNode(run);
  if (!node || !run.node) return [];
  const finished: RunEvent = { type: 'NodeFinished', data: { node: run.node, writes } };
  const { channels } = afterNode(run, writes);
  if (visitsTo(run, run.node) >= MAX_VISITS) {
    return [finished, fault(`It has come round to ${run.node} ${MAX_VISITS} times.`)];
  }
  for (const { to, when } of node.next) {
    try {
      if (when === undefined || guardHolds(run.graph, when, channels)) return [finished, enter(to)];
    } catch (error) {
      return [finished, fault(`The guard "${when}" of ${run.node} failed: ${firstLine(error)}`)];
    }
  }
  return [finished, fault(`No edge of ${run.node} could be taken.`)];
}

/** The items of a mapped node that have yet to finish. */
export function openItems(run: Run): { index: number; item: unknown }[] {
  const node = currentNode(run);
  const list = node?.type === 'mapped' ? run.channels[node.over] : [];
  return (Array.isArray(list) ? list : [])
    .map((item: unknown, index) => ({ index, item }))
    .filter(({ index }) => !(index in run.items));
}

export const fault = (message: string): RunEvent => ({
  type: 'RunEnded',
  data: { fault: message },
});

const enter = (node: string): RunEvent =>
  node === END ? { type: 'RunEnded', data: {} } : { type: 'NodeEntered', data: { node } };
