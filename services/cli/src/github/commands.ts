import type { Command } from 'commander';
import { inProject } from '../tasks/project-options.ts';
import { lazy } from '../terminal/lazy.ts';

export function register(program: Command): void {
  program.commandsGroup('GitHub:');
  const github = program.command('github').description('follow and steer the work on GitHub');
  inProject(github.command('connect'))
    .description("connect a project's repo: its tasks become issues, and its changes pull requests")
    .argument('<owner/repo>', 'the repo on GitHub')
    .option('--repo <name>', "which of the project's repos, where it has several")
    .action(lazy(() => import('./connect.ts'), 'connectGitHub'));
}
