export type { Adviser } from './consult.ts';
export { demoFiles } from './demo-files.ts';
export { fakeExplainer } from './fake/explanation.ts';
export { fakeModel } from './fake/model.ts';
export { type InputOf, type ModelJob, modelJobs, type ResultOf } from './jobs.ts';
export { explainCode } from './jobs/explain.ts';
export type { Access, RepoReader } from './tools/access.ts';
export { progressOf } from './jobs/progress.ts';
