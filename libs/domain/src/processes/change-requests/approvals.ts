// A change of plan publishes a PRD and a plan, so it passes every question that the project's
// lifecycle puts between drafting those and waiting for the tasks.
import type { Graph, GraphNode } from '@bloom/contracts';
import { END, nodesFrom, type Run } from '@bloom/workflow';
import { z } from 'zod';
import { sure } from '../../kernel/recorder.ts';
import { actionOf } from '../runs/runs.ts';

const DRAFTING = ['clarify', 'size_up', 'write_prd', 'write_plan'];
/** A change request has done all that these do by the time that it is approved. */
const DONE_ALREADY = [...DRAFTING, 'survey_repo', 'publish_prd', 'route'];

/** The bundled graph of a change request, going on after its approval as the lifecycle would. */
export function withOwnApprovals(bundled: Graph, { graph, channels }: Run): Graph {
  const names = [...nodesFrom(graph, graph.start)];
  const first = (is: (node: GraphNode) => boolean) =>
    names.find((name) => graph.nodes[name] && is(graph.nodes[name]));
  // The change's own approval shows both documents.
  const covered = ['prd', 'plan'].map((shown) =>
    first((node) => node.type === 'human' && node.ask === 'approval' && node.show === shown),
  );
  const entry = first((node) => ['write_prd', 'write_plan'].includes(actionOf(node) ?? ''));
  const isCopied = (node: GraphNode | undefined) =>
    node?.type === 'human' || [...DONE_ALREADY, 'publish_plan'].includes(actionOf(node) ?? '');
  const copied = [...(entry ? nodesFrom(graph, entry, isCopied) : [])].filter((name) =>
    isCopied(graph.nodes[name]),
  );
  const isQuestion = (name: string) =>
    graph.nodes[name]?.type === 'human' && !covered.includes(name);
  const isRedraft = (from: string, to: string) =>
    DRAFTING.includes(actionOf(graph.nodes[to]) ?? '') && names.indexOf(to) <= names.indexOf(from);
  const nameOf = (name: string) => `own_${copied.indexOf(name)}_${name}`.slice(0, 64);

  function copy(name: string): GraphNode {
    const node = sure(graph.nodes[name], 'such node');
    const next = node.next.map(({ to, when }) => ({
      ...(when && { when }),
      to: isRedraft(name, to) ? 'revise' : copied.includes(to) ? nameOf(to) : END,
    }));
    if (node.type === 'human' && isQuestion(name))
      return {
        ...node,
        next,
        ...(['prd', 'plan'].includes(node.show ?? '') && { show: 'change' }),
      };
    if (actionOf(node) !== 'publish_plan')
      return { type: 'tool', action: 'route', writes: [], next };
    const again = { when: '!applied', to: 'compare' };
    return { type: 'tool', action: 'publish_plan', writes: ['applied'], next: [again, ...next] };
  }

  if (!entry || !copied.some(isQuestion)) return bundled;
  // The owner's guards may read any of the lifecycle's channels.
  const inherited = Object.entries(graph.channels).map(([name, { reducer }]) => {
    const initial = name in bundled.channels ? null : z.json().parse(channels[name] ?? null);
    return [name, { reducer, initial }] as const;
  });
  const onward: GraphNode = {
    type: 'tool',
    action: 'route',
    writes: [],
    next: [{ to: nameOf(entry) }],
  };
  return {
    ...bundled,
    channels: { ...Object.fromEntries(inherited), ...bundled.channels },
    nodes: {
      ...bundled.nodes,
      publish: onward,
      ...Object.fromEntries(copied.map((name) => [nameOf(name), copy(name)])),
    },
  };
}
