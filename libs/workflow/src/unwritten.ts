import type { Graph, GraphNode, Writes } from '@bloom/contracts';
import { initialChannels } from './channels.ts';
import { firstLine, guardHolds } from './guards.ts';
import { END } from './run.ts';
import { type Signature, signatureOf, type Vocabulary } from './vocabulary.ts';

/** No channel can have this name. It marks a run that may be resumed once it has ended. */
const MAY_REENTER = '';

/**
 * Follows every way through a graph, noting the channels that are written on it, and names each node
 * or guard that can be reached before a channel that it needs.
 */
export function unwrittenChannels(graph: Graph, vocabulary: Vocabulary): string[] {
  const problems = new Set<string>();
  const initial = initialChannels(graph);
  const guards = new Map<string, ReturnType<typeof judgeOf>>();
  const visits = new Map<string, [string, string[]]>();
  const visit = (name: string, written: string[]) => {
    const to = name === END && written.includes(MAY_REENTER) ? graph.reentry : name;
    const key = JSON.stringify([to, written]);
    if (to && !visits.has(key)) visits.set(key, [to, written]);
  };
  visit(graph.start, [...(vocabulary.inputs ?? [])]);

  for (const [name, before] of visits.values()) {
    const node = graph.nodes[name];
    const signature = node && signatureOf(node, vocabulary);
    if (!node || typeof signature !== 'object') continue;
    for (const problem of lacks(graph, initial, node, signature, before))
      problems.add(`${name}: ${problem}`);

    const marks = signature.allowsReentry ? [MAY_REENTER] : [];
    const written = [...new Set([...before, ...signature.writes, ...marks])].sort();
    for (const { to, when } of node.next) {
      if (when !== undefined && !guards.has(when)) guards.set(when, judgeOf(graph, initial, when));
      const holds = when === undefined || guards.get(when)?.(written);
      if (typeof holds === 'string') problems.add(`${name}: the guard "${when}" ${holds}`);
      if (holds !== false) visit(to, written);
      if (holds === true) break;
    }
  }
  return [...problems];
}

function lacks(
  graph: Graph,
  initial: Writes,
  node: GraphNode,
  signature: Signature,
  written: string[],
): string[] {
  const { needs = [], over } = signature;
  const problems = needs.flatMap((name) => {
    const reducer = graph.channels[name]?.reducer;
    if (reducer === 'append' || reducer === 'add') return `"${name}" needs the reducer "replace"`;
    if (written.includes(name) || (reducer === 'replace' && initial[name])) return [];
    return `it needs "${name}", and can be reached before any node has written that`;
  });
  const shown = node.type === 'human' ? node.show : undefined;
  if (shown && !written.includes(shown) && initial[shown] === null)
    problems.push(`it shows "${shown}", and can be reached before any node has written that`);
  const isOtherList = node.type === 'mapped' && node.over !== over && written.includes(node.over);
  return over && isOtherList ? [...problems, `its action runs over "${over}"`] : problems;
}

/**
 * Reads a guard once. For the channels written so far, the function then says whether it holds, null
 * where that depends on what was written, or else why it would fail.
 */
function judgeOf(graph: Graph, initial: Writes, guard: string) {
  const code = guard.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, '""');
  const words = new Set(code.match(/(?<![.\w])[a-z]\w*/g));
  const read = [...words].filter((word) => Object.hasOwn(initial, word));
  let atFirst: boolean | string;
  try {
    atFirst = guardHolds(graph, guard, initial);
  } catch (error) {
    atFirst = `fails on its channels' first values: ${firstLine(error)}`;
  }
  return (written: string[]): boolean | string | null => {
    const unset = read.find((name) => !written.includes(name) && initial[name] === null);
    const tooSoon = unset && `can be reached before any node has written "${unset}"`;
    if (!read.some((name) => written.includes(name)))
      return typeof atFirst === 'string' ? (tooSoon ?? atFirst) : atFirst;
    // A guard that compares with null has thought of it.
    return tooSoon && !words.has('null') ? tooSoon : null;
  };
}
