import type { Command } from 'commander';
import { lazy } from '../terminal/lazy.ts';

export function register(program: Command): void {
  program.commandsGroup('Plans as files:');
  const onPlanFile = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option('-f, --file <file>', 'the plan file', 'tasks.yaml');
  const drafting = (name: string, description: string) =>
    onPlanFile(name, description)
      .option('-m, --message <text>', 'what to tell the Product Owner')
      .option('-y, --yes', 'replace what you wrote without asking')
      .option('--dry-run', 'show the changes, and write nothing');

  program
    .command('create')
    .description("make a project's folder, from the template/ that `bloom init` made")
    .argument('<name>', "the project's name, which its folder takes")
    .action(lazy(() => import('./create.ts'), 'create'));

  drafting('refine', 'improve the PRD or the plan in conversation')
    .argument('[document]', 'which to improve: prd or plan', 'prd')
    .action(lazy(() => import('./drafts/refine.ts'), 'refine'));

  drafting('plan', 'write plan.md from the PRD').action(
    lazy(() => import('./drafts/plan.ts'), 'plan'),
  );

  drafting('generate', 'write tasks.yaml from plan.md').action(
    lazy(() => import('./drafts/generate.ts'), 'generate'),
  );

  program
    .command('import')
    .description('write tasks.yaml from a Task Master or Spec Kit file, with no model')
    .argument('<file>', "Task Master's tasks.json, or Spec Kit's tasks.md")
    .option('--tag <tag>', "which of Task Master's tags; by default, its current one")
    .option('--repo <repo>', "the tasks' repo, by name or path; by default, the file's own")
    .action(lazy(() => import('./import.ts'), 'importPlan'));

  onPlanFile('validate', 'report every problem in a plan file')
    .option('--schema', "print the file's JSON Schema, for an editor")
    .action(lazy(() => import('./validate.ts'), 'validate'));

  onPlanFile('run', 'run the tasks of a plan file')
    .option(
      '-y, --yes',
      "do not ask before moving a branch, and accept a new config in the project's folder",
    )
    .action(lazy(() => import('./run.ts'), 'run'));
}
