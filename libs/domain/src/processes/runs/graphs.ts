import type { Graph } from '@bloom/contracts';
import { type Loaded, loadGraph, type Vocabulary } from '@bloom/workflow';
import type { Work } from '../../work/history/state.ts';
import type { RunKind } from './runs.ts';

type Known = Pick<RunKind<never>, 'actions' | 'events' | 'inputs'>;

/** Checks a graph against what its kind of run can do. */
export function loadGraphOf({ actions, events = {}, inputs }: Known, json: unknown): Loaded {
  const asks: Vocabulary['asks'] = {
    approval: { reads: [], writes: ['approved', 'feedback'] },
    open: { reads: [], writes: ['answers'] },
  };
  return loadGraph(json, { actions, events, asks, inputs });
}

/** The graph that the project's lifecycle gives for another kind of run, if it gives one. */
export const ownGraph = ({ runs }: Work, name: keyof NonNullable<Graph['graphs']>) =>
  runs.lifecycle?.graph.graphs?.[name];
