import { Argument, type Command } from 'commander';
import { lazy } from '../terminal/lazy.ts';

export function register(program: Command): void {
  program.commandsGroup('Settings and repos:');
  program
    .command('init')
    .description('make a root: a git repo for your settings, repos and plan files')
    .argument('[folder]', 'where to make it (default: the current folder)')
    .action(lazy(() => import('./init.ts'), 'init'));
  program
    .command('config')
    .description('show the settings in force, and where each came from')
    .action(lazy(() => import('./config.ts'), 'showConfig'))
    .command('set-protocol')
    .description('choose how `bloom repo clone owner/name` reaches GitHub')
    .addArgument(new Argument('<protocol>', 'what git is to use').choices(['ssh', 'https']))
    .action(lazy(() => import('./config.ts'), 'setProtocol'));
}
