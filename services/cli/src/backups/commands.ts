import { type Command, Option } from 'commander';
import { lazy } from '../terminal/lazy.ts';

const only = () =>
  new Option('--only <part>', "just what NATS holds, or just BLOOM_HOME's files").choices([
    'log',
    'files',
  ]);

export function register(program: Command): void {
  program.commandsGroup('Running Bloom:');
  program
    .command('backup')
    .description('write all that cannot be rebuilt, secrets too, to one file')
    .argument('<file>', 'a new file, or - for stdout')
    .addOption(only())
    .action(lazy(() => import('./backup.ts'), 'backup'));
  program
    .command('restore')
    .description('fill an empty, stopped Bloom from a backup')
    .argument('<file>', 'what `bloom backup` wrote, or - for stdin')
    .addOption(only())
    .option('--check', 'only read the file through, and say whether it can be restored')
    .option('--elsewhere', 'go ahead, although BLOOM_HOME is not where the backup was made')
    .action(lazy(() => import('./restore.ts'), 'restore'));
}
