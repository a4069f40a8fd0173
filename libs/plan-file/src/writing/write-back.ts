import { isDeepStrictEqual } from 'node:util';
import { isMap, isSeq } from 'yaml';
import { parsePlan, type PlanFile } from '../reading/plan.ts';
import type { Surroundings } from '../reading/repos.ts';
import type { FileTask } from '../reading/tasks.ts';
import { type Progress, withProgress } from '../syncing/baseline.ts';
import { Source } from './source.ts';
import { setNotes, setStatus } from './splices.ts';
import { type Mapping, ownEntry, taskNodes } from './task-nodes.ts';

/** A change to an anchor shows in every task that uses it; the next pass gives those their own. */
const MAX_PASSES = 4;

/**
 * The plan with `progress` written into its text, and no other byte changed. The text is read back
 * before it is given out: null where it would not say exactly what it should.
 */
export function writeBack(
  original: PlanFile,
  progress: Progress[],
  around: Surroundings,
): PlanFile | null {
  const wanted = withProgress(original.tasks, progress);
  let plan: PlanFile | null = original;
  for (let pass = 0; plan && pass < MAX_PASSES; pass++) {
    if (isDeepStrictEqual(plan.tasks, wanted)) return plan;
    plan = parsePlan(splice(plan, wanted), plan.yaml.file, around).plan;
  }
  return null;
}

function splice({ yaml, tasks }: PlanFile, wanted: FileTask[]): string {
  const source = new Source(yaml.text);
  const nodes = taskNodes(yaml.document);
  const step = listIndent(source, yaml.document.contents);
  // Backwards, so that where a task and its last subtask end together, the subtask's lines are first.
  for (const [index, now] of [...tasks.entries()].reverse()) {
    const [node, { status, notes } = now] = [nodes.get(now.spec.id), wanted[index]];
    if (!node) continue;
    const notesDiffer = !isDeepStrictEqual(now.notes, notes);
    if (now.status !== status) setStatus(source, node, status);
    if (notesDiffer) setNotes(source, node, { now: now.notes, wanted: notes, step });
  }
  return source.toString();
}

function listIndent(source: Source, top: unknown): number {
  const entry = isMap(top) ? ownEntry(top as Mapping, 'tasks') : undefined;
  if (!entry || !isSeq(entry.value) || entry.value.flow) return 2;
  return source.columnOf(entry.value.range[0]) - source.columnOf(entry.key.range[0]);
}
