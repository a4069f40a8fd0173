import type { Loaded } from '@bloom/workflow';
import { changeRun } from '../change-requests/change-requests.ts';
import { decisionRun } from '../decisions/decisions.ts';
import { draftRun } from '../drafts/drafts.ts';
import { lifecycleRun } from '../lifecycle/lifecycle.ts';
import { loadGraphOf } from '../runs/graphs.ts';
import bundled from '../lifecycle/lifecycle.json' with { type: 'json' };

export const bundledLifecycle: unknown = bundled;

const OTHER_RUNS = { change_request: changeRun, decision: decisionRun, draft: draftRun };

/** Checks a lifecycle, and each graph that it gives for another kind of run. */
export function loadLifecycle(json: unknown = bundled): Loaded {
  const loaded = loadGraphOf(lifecycleRun, json);
  if ('problems' in loaded || !loaded.graph.graphs) return loaded;
  const problems: string[] = [];
  const graphs = { ...loaded.graph.graphs };
  for (const name of Object.keys(graphs) as (keyof typeof graphs)[]) {
    const other = loadGraphOf(OTHER_RUNS[name], graphs[name]);
    if ('graph' in other) graphs[name] = other.graph;
    else problems.push(...other.problems.map((problem) => `graphs.${name}: ${problem}`));
  }
  return problems.length > 0 ? { problems } : { graph: { ...loaded.graph, graphs } };
}

/** Every problem of a lifecycle graph. */
export function checkLifecycle(json: unknown): string[] {
  const loaded = loadLifecycle(json);
  return 'problems' in loaded ? loaded.problems : [];
}
