import type { Provenance } from '../api/resources.ts';
import { partsOf, useCommits } from './commit.tsx';
import { type GraphNode, nameOf } from './lineage.ts';

/** An approval's name is what was approved and which one it was, as in `prd-2`. */
function approvalInWords(name: string): string {
  const [, what, number] = /^(prd|plan)-(\d+)$/.exec(name) ?? [];
  if (what === 'prd') return `Revision ${number} of the PRD`;
  if (what === 'plan') return number === '1' ? 'The first plan' : `Version ${number} of the plan`;
  return 'A sign-off';
}

/** Gives what a person would call a node. A commit goes by its short id until its message is read. */
export function useTitles(graph: Provenance) {
  const commits = useCommits(graph).data;
  return (node: GraphNode): string => {
    if (node.type === 'approval') return approvalInWords(nameOf(node));
    const message = node.type === 'commit' && commits?.get(nameOf(node))?.message;
    return message ? partsOf(message).subject : node.label;
  };
}
