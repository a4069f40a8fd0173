import { Graph, type GraphNode } from '@bloom/contracts';
import type { z } from 'zod';
import { initialProblem } from './channels.ts';
import { guardProblem, isReserved } from './guards.ts';
import { END, nodesFrom } from './run.ts';
import { unwrittenChannels } from './unwritten.ts';
import { type Signature, signatureOf, type Vocabulary } from './vocabulary.ts';

const MAX_DEPTH = 50;

export type Loaded = { graph: Graph } | { problems: string[] };

/** Checks a graph, naming every problem, and leaves out its `"mvp": false` nodes. */
export function loadGraph(json: unknown, vocabulary: Vocabulary): Loaded {
  if (isDeeperThan(MAX_DEPTH, json)) {
    return { problems: [`graph: it is nested more than ${MAX_DEPTH} deep`] };
  }
  const parsed = Graph.safeParse(json);
  if (!parsed.success) return { problems: parsed.error.issues.map(describeIssue) };
  const whole = parsed.data;
  const reserved = Object.keys(whole.channels).filter(isReserved);
  // One such name would make every guard look bad.
  if (reserved.length > 0) {
    return { problems: reserved.map((name) => `${name}: guards keep this name; choose another`) };
  }

  const problems = [
    ...shapeProblems(whole),
    ...Object.entries(whole.channels).flatMap(([name, channel]) => {
      const problem = initialProblem(channel);
      return problem ? [`${name}: ${problem}`] : [];
    }),
    ...Object.entries(whole.nodes).flatMap(([name, node]) =>
      nodeProblems(whole, node, vocabulary).map((problem) => `${name}: ${problem}`),
    ),
  ];
  if (problems.length > 0) return { problems };

  const graph = withoutLaterNodes(whole);
  const left = shapeProblems(graph).map((problem) => `${problem} once "mvp": false nodes are out`);
  if (left.length === 0) left.push(...unwrittenChannels(graph, vocabulary));
  return left.length > 0 ? { problems: left } : { graph };
}

const isDeeperThan = (depth: number, value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner)));

function describeIssue(issue: z.core.$ZodIssue): string {
  const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
  return `${issue.path.join('.') || 'graph'}: ${message}`;
}

function shapeProblems(graph: Graph): string[] {
  const { start, reentry, nodes } = graph;
  if (Object.hasOwn(nodes, END)) return [`${END}: this name is kept for the end of a run`];
  if (!Object.hasOwn(nodes, start)) return [`start: there is no node "${start}"`];
  if (reentry && !Object.hasOwn(nodes, reentry)) return [`reentry: there is no node "${reentry}"`];
  const reached = nodesFrom(graph, start);
  // An edge to a node that does not exist counts as a way out, since it is named by itself.
  const hasWayOut = (name: string) =>
    [...nodesFrom(graph, name)].some((other) => !Object.hasOwn(nodes, other));
  // Such an edge may have been meant for any node, and all that lie beyond it would bury the slip.
  const isCutOff = [...reached].some((name) => name !== END && !Object.hasOwn(nodes, name));
  return Object.keys(nodes).flatMap((name) => {
    if (!reached.has(name)) return isCutOff ? [] : [`${name}: unreachable from "${start}"`];
    return hasWayOut(name) ? [] : [`${name}: no path leads on to "${END}"`];
  });
}

function nodeProblems(graph: Graph, node: GraphNode, vocabulary: Vocabulary): string[] {
  const problems: string[] = [];
  for (const [index, { to, when }] of node.next.entries()) {
    if (to !== END && !Object.hasOwn(graph.nodes, to)) problems.push(`there is no node "${to}"`);
    const last = index === node.next.length - 1;
    if (last && when !== undefined)
      problems.push('its last edge is the way out, and must have no guard');
    if (!last && when === undefined) problems.push(`the edges after "${to}" are never taken`);
    const problem = when === undefined ? null : guardProblem(graph, when);
    if (problem) problems.push(`bad guard "${when}": ${problem}`);
  }

  // A node that is left out may name an action that does not exist yet.
  const signature = node.mvp === false ? { writes: [] } : signatureOf(node, vocabulary);
  if (typeof signature === 'string') return [...problems, signature];

  const shown = node.type === 'mapped' ? node.over : node.type === 'human' ? node.show : undefined;
  const { reads = [], needs = [] }: Signature = signature;
  for (const channel of new Set([...node.writes, ...reads, ...needs, ...(shown ? [shown] : [])])) {
    if (!Object.hasOwn(graph.channels, channel)) problems.push(`unknown channel "${channel}"`);
  }
  for (const channel of signature.writes) {
    if (!node.writes.includes(channel)) problems.push(`undeclared write to "${channel}"`);
  }
  return problems;
}

/** An edge into a node that is left out goes on along that node's last, unguarded edge. */
function withoutLaterNodes(graph: Graph): Graph {
  const skip = (name: string, seen: string[] = []): string => {
    const node = graph.nodes[name];
    if (node?.mvp !== false) return name;
    return seen.includes(name) ? END : skip(node.next.at(-1)?.to ?? END, [...seen, name]);
  };
  const kept = Object.entries(graph.nodes)
    .filter(([, node]) => node.mvp !== false)
    .map(([name, node]): [string, GraphNode] => [
      name,
      { ...node, next: node.next.map((edge) => ({ ...edge, to: skip(edge.to) })) },
    ]);
  return { ...graph, start: skip(graph.start), nodes: Object.fromEntries(kept) };
}
