import { isMapping, type YamlMapping, type YamlValue } from '@bloom/settings';
import { MAX_TASKS } from '../limits.ts';
import { readId } from './schema.ts';

/** A task as it is written, whether or not it is valid, so that one mistake hides no other. */
export interface Outlined {
  /** Empty where it is missing. */
  id: string;
  raw: YamlMapping;
  parent: Outlined | undefined;
  subtasks: Outlined[];
}

export const listOf = (value: YamlValue | undefined) => (Array.isArray(value) ? value : []);

export const textOf = (value: YamlValue | undefined) =>
  typeof value === 'string' ? value.trim() : undefined;

/** Every task, parents before their subtasks. It stops at one more than `MAX_TASKS`. */
export function outline(file: YamlValue | undefined): Outlined[] {
  const all: Outlined[] = [];
  const walk = (list: YamlValue | undefined, parent?: Outlined) => {
    for (const raw of listOf(list).filter(isMapping)) {
      if (all.length > MAX_TASKS) return;
      const task: Outlined = { id: readId(textOf(raw.id) ?? ''), raw, parent, subtasks: [] };
      all.push(task);
      parent?.subtasks.push(task);
      walk(raw.subtasks, task);
    }
  };
  if (isMapping(file)) walk(file.tasks);
  return all;
}

export function isWithin(task: Outlined | undefined, ancestor: Outlined): boolean {
  return task !== undefined && (task.parent === ancestor || isWithin(task.parent, ancestor));
}
