import { stripVTControlCharacters } from 'node:util';

/** A task as another tool's file has it. Its id may repeat, and its dependencies may not exist. */
export interface SourceTask {
  id: string;
  title: string;
  /** `blocked` is whatever must not start until a person has looked at it. */
  status: 'todo' | 'done' | 'cancelled' | 'blocked';
  details: string;
  /** What the agent needs to know besides. A task that is finished is written without it. */
  background: string[];
  criteria: string[];
  paths: string[];
  phase?: string;
  priority?: string;
  dependsOn: string[];
  subtasks: SourceTask[];
}

export interface SourcePlan {
  tasks: SourceTask[];
  warnings: string[];
}

/** The file cannot be imported. The message says why, and what to do. */
export class ImportError extends Error {}

/** Every task, each parent before its subtasks. */
export const everyTask = (tasks: SourceTask[]): SourceTask[] =>
  tasks.flatMap((task) => [task, ...everyTask(task.subtasks)]);

export const isOpen = ({ status }: SourceTask) => status === 'todo' || status === 'blocked';

export const paragraphs = (...texts: (string | false | null | undefined)[]) =>
  texts.filter(Boolean).join('\n\n');

/** With LF endings, and without what a paste from a terminal leaves, which no command can be given. */
export const plainText = (text: string) =>
  stripVTControlCharacters(text).replaceAll('\0', '').replace(/\r\n?/g, '\n');

export const overLimit = (limit: number, what: string, advice = 'Split it into several files.') =>
  new ImportError(`It is over the limit of ${limit.toLocaleString('en')} ${what}. ${advice}`);

/** A list for a message. */
export const some = (items: string[]) =>
  items.length > 10
    ? `${items.slice(0, 10).join(', ')} and ${items.length - 10} more`
    : items.join(', ');
