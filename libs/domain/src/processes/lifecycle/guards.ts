import type { Graph } from '@bloom/contracts';
import { type Phrases, guardsInWords } from '@bloom/workflow';

/** What the channels that Bloom's own actions write mean. */
const PHRASES: Phrases = {
  approved: ['it is approved', 'it is not approved'],
  settled: ['no work is left', 'work is left'],
  proposes_commands: ['it proposes commands', 'it proposes no commands'],
  'fix != null': ['it is a small fix', 'it is no small fix'],
  'rounds < 2': ['it was the first round', 'it was a later round'],
};

export const lifecycleGuards = (graph: Graph) => guardsInWords(graph, PHRASES);
