export { findProgram, type FoundProgram, type Needed, type Search, versionOf } from './find.ts';
export { byHand, canUnpack, type Obtaining, obtainProgram } from './obtain.ts';
