import { type Loaded, loadGraph, type Vocabulary } from '@bloom/workflow';
import { actions, awaitables } from './actions.ts';
import bundled from './lifecycle.json' with { type: 'json' };

export const bundledLifecycle: unknown = bundled;

export function loadLifecycle(json: unknown = bundled): Loaded {
  const asks: Vocabulary['asks'] = {
    approval: { reads: [], writes: ['approved', 'feedback'] },
    open: { reads: [], writes: ['answers'] },
  };
  return loadGraph(json, { actions, events: awaitables, asks });
}

/** Every problem of a lifecycle graph. */
export function checkLifecycle(json: unknown): string[] {
  const loaded = loadLifecycle(json);
  return 'problems' in loaded ? loaded.problems : [];
}
