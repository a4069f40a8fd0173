import { modelJobs, progressOf } from '@bloom/product-owner';
import type { Runtime, RuntimeContext } from './runtime.ts';

export const builtinRuntime = ({ withAdviser }: RuntimeContext): Runtime => ({
  WritePrd: (input, job) =>
    withAdviser({ choice: input.model, type: 'WritePrd', input, job }, (adviser) =>
      modelJobs.WritePrd(input, adviser),
    ),
  TrackProgress: (input) => Promise.resolve(progressOf(input)),
});
