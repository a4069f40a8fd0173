import type { Command } from 'commander';
import { lazy } from '../terminal/lazy.ts';
import { inProject } from './project-options.ts';

const TASK = ['<task>', "the task's id"] as const;
const OWN_TASK = ['[task]', "the task's id (default, for an agent: its own)"] as const;

export function register(program: Command): void {
  const command = (name: string, description: string) =>
    inProject(program.command(name).description(description));

  program.commandsGroup('Tasks:');
  command('list', "list a project's tasks, and what each waits for")
    .argument(
      '[status]',
      'todo, ready_for_agent, assigned, in_progress, done, blocked or cancelled',
    )
    .action(lazy(() => import('./list.ts'), 'list'));
  command('next', 'list the tasks that are ready to start').action(
    lazy(() => import('./list.ts'), 'next'),
  );
  command('show', 'show a task, with its reviews and notes')
    .argument(...OWN_TASK)
    .option('--plan', "print every task's instructions, also of a plan that waits for approval")
    .action(lazy(() => import('./show.ts'), 'show'));
  command('logs', "print a task's transcript or, with no task, what the Product Owner read")
    .argument(
      '[task]',
      "the task's id, `tester`, or the log-… id of a failed setup or verify, for all its output",
    )
    .option(
      '--follow',
      'go on printing until the task is done, blocked or cancelled, or the project is over',
    )
    .action(lazy(() => import('./logs.ts'), 'logs'));
  command('assign', 'choose who does a task')
    .argument(...TASK)
    .argument('<agent>', 'a configured agent; any other name is a lane of the default agent')
    .action(lazy(() => import('./change.ts'), 'assign'));
  command('done', "hand a task's work in; it is done once it is delivered")
    .argument(...OWN_TASK)
    .option('--summary <text>', 'what was done')
    .action(lazy(() => import('./change.ts'), 'done'));
  command('block', 'stop a task until a person resets it')
    .argument(...TASK)
    .argument('[reason...]', 'what it waits for')
    .action(lazy(() => import('./change.ts'), 'block'));
  command('note', 'leave a note on a task, for people and its agent')
    .argument(...TASK)
    .argument('<text...>', 'the note')
    .action(lazy(() => import('./change.ts'), 'note'));
  command('reset', 'queue a task again, keeping its branch')
    .argument(...TASK)
    .action(lazy(() => import('./change.ts'), 'reset'));
  command('cancel', 'give a task up and end its agent, keeping its branch')
    .argument(...TASK)
    .action(lazy(() => import('./change.ts'), 'cancel'));
  command('revert', 'undo a merged task through the merge queue, and name the tasks built on it')
    .argument('[task]', "the task's id")
    .option('--all', 'take the whole project out, its documents too, as one change')
    .action(lazy(() => import('./change.ts'), 'revert'));
}
