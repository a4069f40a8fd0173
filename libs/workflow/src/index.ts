export { type Phrases, guardsInWords } from './guard-words.ts';
export { type Loaded, loadGraph } from './load.ts';
export type { Signature, Vocabulary } from './vocabulary.ts';
export {
  currentNode,
  END,
  evolveRun,
  fault,
  finishNode,
  nodesFrom,
  openItems,
  resumeRun,
  type Run,
  type RunEvent,
  startRun,
} from './run.ts';
