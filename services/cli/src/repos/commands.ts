import type { Command } from 'commander';
import { lazy } from '../terminal/lazy.ts';

const NAME = ['<repo>', 'its name in bloom.config.yaml'] as const;
const FORCE = ['--force', 'go ahead, although work that exists nowhere else is destroyed'] as const;

export function register(program: Command): void {
  const repo = program
    .command('repo')
    .description('clone, register and remove the repos of a root');
  repo
    .command('clone')
    .description('clone a repo into repos/, with a worktree of its default branch')
    .argument('<url>', 'a URL, a path, or owner/name on GitHub')
    .option('--name <name>', 'what to call it (default: the end of the URL)')
    .action(lazy(() => import('./register.ts'), 'clone'));
  repo
    .command('add')
    .description('register a checkout where it stands')
    .argument('<path>', 'the checkout')
    .option('--name <name>', "what to call it (default: its folder's name)")
    .action(lazy(() => import('./register.ts'), 'add'));
  repo
    .command('create')
    .description('make a new repo in repos/')
    .argument('<name>', 'what to call it')
    .option('--branch <branch>', 'its default branch', 'main')
    .action(lazy(() => import('./register.ts'), 'create'));
  repo
    .command('list')
    .description('list the repos')
    .action(lazy(() => import('./list.ts'), 'list'));
  repo
    .command('sync')
    .description('clone the repos that are listed but missing, and fetch the rest')
    .argument('[repo]', 'only this one')
    .action(lazy(() => import('./sync.ts'), 'sync'));
  repo
    .command('remove')
    .description("unlist a repo and delete Bloom's clone; a checkout that you added stays")
    .argument(...NAME)
    .option(...FORCE)
    .action(lazy(() => import('./remove.ts'), 'remove'));

  const worktree = repo.command('worktree').description('keep a folder for each branch of a repo');
  worktree
    .command('add')
    .description('check a branch out in a folder of its own, making the branch if need be')
    .argument(...NAME)
    .argument('[branch]', 'the branch (default: the default branch)')
    .option('--from <start>', 'where a new branch starts (default: the default branch)')
    .action(lazy(() => import('./worktrees.ts'), 'add'));
  worktree
    .command('list')
    .description("list a repo's worktrees")
    .argument(...NAME)
    .action(lazy(() => import('./worktrees.ts'), 'list'));
  worktree
    .command('remove')
    .description("delete a worktree's folder, keeping its branch")
    .argument(...NAME)
    .argument('<branch>', "the branch, or the folder's name")
    .option(...FORCE)
    .action(lazy(() => import('./worktrees.ts'), 'remove'));
}
