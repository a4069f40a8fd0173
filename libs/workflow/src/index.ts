export { type Loaded, loadGraph, type Signature, type Vocabulary } from './load.ts';
export {
  currentNode,
  evolveRun,
  fault,
  finishNode,
  openItems,
  resumeRun,
  type Run,
  type RunEvent,
  startRun,
} from './run.ts';
