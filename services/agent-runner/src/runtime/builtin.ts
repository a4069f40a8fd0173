import { modelJobs, progressOf } from '@bloom/product-owner';
import type { Runtime, RuntimeContext } from './runtime.ts';

export const builtinRuntime = ({ adviser }: RuntimeContext): Runtime => ({
  WritePrd: async (input, job) =>
    modelJobs.WritePrd(input, await adviser(input.model, 'WritePrd', input, job)),
  TrackProgress: (input) => Promise.resolve(progressOf(input)),
});
