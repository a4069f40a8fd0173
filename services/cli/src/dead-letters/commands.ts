import type { Command } from 'commander';
import { lazy } from '../terminal/lazy.ts';

export function register(program: Command): void {
  program.commandsGroup('Running Bloom:');
  const letters = program
    .command('dead-letters')
    .description('see what Bloom could not handle, and retry or drop it');
  letters
    .command('list', { isDefault: true })
    .description('list them, oldest first, each with its cause')
    .action(lazy(() => import('./show.ts'), 'list'));
  letters
    .command('show')
    .description('print one, with its whole cause and its message')
    .argument('<id>', 'its id, from `bloom dead-letters list`')
    .action(lazy(() => import('./show.ts'), 'show'));
  letters
    .command('retry')
    .description('try them again, and say what came of each')
    .argument('[id...]', 'their ids, from `bloom dead-letters list`')
    .option('--all', 'every dead letter')
    .action(lazy(() => import('./settle.ts'), 'retry'));
  letters
    .command('drop')
    .description('remove them for good')
    .argument('[id...]', 'their ids, from `bloom dead-letters list`')
    .option('--all', 'every dead letter')
    .action(lazy(() => import('./settle.ts'), 'drop'));
}
