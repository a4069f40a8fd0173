import type { Command } from 'commander';
import { lazy } from '../terminal/lazy.ts';

const load = () => import('./memory.ts');

const ofRepo = (command: Command) =>
  command
    .option('--repo <repo>', "a repo's folder, URL or name (default: the one that you are in)")
    .option('--project <project>', "this project's repo");

export function register(program: Command): void {
  const memory = program
    .command('memory')
    .description('see and correct what Bloom has learned about a repo');
  ofRepo(memory.command('list', { isDefault: true }))
    .description('list its lessons, the commands that passed and earlier PRDs')
    .action(lazy(load, 'list'));
  ofRepo(memory.command('add'))
    .description('add a lesson, which binds all later work on the repo')
    .argument('<text>', 'a sentence or two')
    .action(lazy(load, 'add'));
  // An id names its repo. These take the options all the same, so that a script can give them to all.
  ofRepo(memory.command('accept'))
    .description('accept a suggested lesson, so that it binds')
    .argument('<id>', 'as `bloom memory` lists it')
    .action(lazy(load, 'accept'));
  ofRepo(memory.command('remove'))
    .description('remove an entry')
    .argument('<id>', 'as `bloom memory` lists it')
    .action(lazy(load, 'remove'));
}
