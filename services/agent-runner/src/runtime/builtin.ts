import { progressOf, writePrd } from '@bloom/product-owner';
import type { Runtime, RuntimeContext } from './runtime.ts';

export const builtinRuntime = ({ adviser }: RuntimeContext): Runtime => ({
  WritePrd: async (input, job) => writePrd(input, await adviser(input.model, job)),
  TrackProgress: (input) => Promise.resolve(progressOf(input)),
});
