import { PLAN_LIMITS } from '@bloom/plan-file';
import { parseYaml } from '@bloom/settings';
import { z } from 'zod';

const text = z.string().trim().catch('');
const list = z.union([z.array(z.string()), z.string().transform((one) => [one])]).catch([]);
const entries = z.array(z.unknown()).catch([]);

const Entry = z.object({
  id: z.string().trim(),
  title: text,
  status: z.string().catch('todo'),
  instructions: text,
  acceptance_criteria: list,
  depends_on: list,
  paths: list,
  repo: z.string().nullable().catch(null),
  phase: text,
  checkpoint: z.stringbool().catch(false),
  subtasks: entries,
});
export type ListedTask = Omit<z.infer<typeof Entry>, 'subtasks'>;

/**
 * What can be made out of a `tasks.yaml`, subtasks too. It is not checked, since a file with faults
 * is one that people ask to have written again.
 */
export function listedTasks(yaml: string): ListedTask[] {
  const { value } = parseYaml(yaml, 'tasks.yaml', PLAN_LIMITS);
  return flatten(z.object({ tasks: entries }).safeParse(value).data?.tasks ?? []);
}

function flatten(values: unknown[]): ListedTask[] {
  return values.flatMap((value) => {
    const entry = Entry.safeParse(value);
    if (!entry.success) return [];
    const { subtasks, ...task } = entry.data;
    return [task, ...flatten(subtasks)];
  });
}
