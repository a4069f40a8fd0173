import { type Command, Option } from 'commander';
import { inProject } from '../tasks/project-options.ts';
import { lazy } from '../terminal/lazy.ts';

export function register(program: Command): void {
  program.commandsGroup('History:');
  inProject(program.command('why'))
    .description('explain why a line or a file exists, or what a task waits for')
    .argument('[place]', 'a file, or one line of it: src/export.ts:42')
    .option('--task <task>', 'explain what this task waits for, or why it merged')
    .option('--repo <name>', "outside a checkout: which of the project's repos")
    .action(lazy(() => import('./why.ts'), 'why'));

  inProject(program.command('diff'))
    .description("print a project's own change, without other people's")
    .argument('[project]', "a project's name or id (default: this folder's)")
    .option('--stat', 'list the files, with the lines added and removed')
    .action(lazy(() => import('./diff.ts'), 'diff'));

  program
    .command('explain')
    .description("answer a question about a repo's code, citing files and lines")
    .argument('<question>', 'as in "Where is tax rounded?"')
    .option('--repo <repo>', "its folder, or its name in the config (default: this folder's)")
    .option('-p, --project <project>', "ask about this project's repo, with its settings")
    .action(lazy(() => import('./explain.ts'), 'explain'));

  const modes = {
    graph: ['--graph', 'print requirements, decisions, tasks and commits as Mermaid'],
    show: ['--show <decision>', 'print one record, by its number'],
    accept: ['--accept <decision>', 'accept a proposed record'],
    deprecate: ['--deprecate <decision>', 'retire an accepted record, so that it binds no more'],
  } as const;
  const decisions = program
    .command('decisions')
    .description("list a project's decisions, and how far each requirement is covered")
    .argument('[project]', "a project's name or id (default: this folder's)")
    .action(lazy(() => import('./decisions.ts'), 'decisions'));
  for (const [name, [flags, help]] of Object.entries(modes)) {
    const others = Object.keys(modes).filter((other) => other !== name);
    decisions.addOption(new Option(flags, help).conflicts(others));
  }
}
