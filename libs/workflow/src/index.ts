export { type Loaded, loadGraph, type Signature, type Vocabulary } from './load.ts';
export {
  currentNode,
  evolveRun,
  fault,
  finishNode,
  openItems,
  resumeRun,
  type Run,
  startRun,
} from './run.ts';
