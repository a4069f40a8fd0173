import type { Command } from 'commander';
import { lazy } from '../terminal/lazy.ts';

export function register(program: Command): void {
  program.commandsGroup('Running Bloom:');
  const runtime = program
    .command('runtime')
    .description("check what runs the lifecycle's nodes: Bloom itself, or OpenClaw");
  runtime
    .command('readiness')
    .description('check the runtime and the OpenClaw gateway, and say what to mend')
    .action(lazy(() => import('./readiness.ts'), 'readiness'));
  runtime
    .command('calls')
    .description("list a project's node runs on the OpenClaw gateway")
    .argument('[project]', "a project's name or id (default: this folder's)")
    .action(lazy(() => import('./calls.ts'), 'calls'));
}
