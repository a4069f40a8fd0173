import type { Command } from 'commander';
import { lazy } from '../terminal/lazy.ts';

const REQUIREMENT = ['<requirement>', 'its id in the PRD, such as R1'] as const;

const inProject = (command: Command) =>
  command.option('-p, --project <project>', "a project's name or id (default: this folder's)");

export function register(program: Command): void {
  program
    .command('report')
    .description('show what was built, what is proven, what it cost and what needs a person')
    .argument('[project]', "a project's name or id (default: a summary of them all)")
    .option('-p, --project <project>', 'the same, as an option')
    .action(lazy(() => import('./report.ts'), 'report'));

  const check = program
    .command('check')
    .description("run the checks that prove a project's requirements; see, add and export them");
  inProject(check.command('run', { isDefault: true }))
    .description("run the checks on the target's head, and exit 1 if one fails")
    .argument('[project]', "a project's name or id (default: all that have checks on this repo)")
    .action(lazy(() => import('./run.ts'), 'run'));
  inProject(check.command('show'))
    .description("print a requirement's checks, with their runs before the project and now")
    .argument(...REQUIREMENT)
    .option('--save <folder>', 'save the files that the runs kept, such as screenshots')
    .action(lazy(() => import('./show.ts'), 'show'));
  check
    .command('export')
    .description("write out this repo's checks, with a script that runs them in CI")
    .argument('<folder>', 'where to write them')
    .option('-p, --project <project>', "only this project's checks")
    .action(lazy(() => import('./export.ts'), 'exportChecks'));
  inProject(check.command('add'))
    .description('hand in a check: a script that exits 0 if the requirement is met')
    .argument(...REQUIREMENT)
    .argument('<file>', 'the script, which is run from the top of the repo')
    .option('--stays', 'it is for behaviour that must not change')
    .action(lazy(() => import('./hand-in.ts'), 'add'));
  inProject(check.command('skip'))
    .description('say why a requirement is not checked; from the owner, this retires its checks')
    .argument(...REQUIREMENT)
    .argument('<why>', 'a sentence or two')
    .action(lazy(() => import('./hand-in.ts'), 'skip'));
}
