import { Argument, type Command } from 'commander';
import { lazy } from '../terminal/lazy.ts';

export function register(program: Command): void {
  program.commandsGroup('Settings and repos:');
  program
    .command('init')
    .description('make a root: a git repo for your settings, repos and plan files')
    .argument('[folder]', 'where to make it (default: the current folder)')
    .action(lazy(() => import('./init.ts'), 'init'));
  const config = program
    .command('config')
    .description('show the settings in force, and where each came from')
    .option('-p, --project <project>', "show a project's own, or name the one to change")
    .action(lazy(() => import('./config.ts'), 'showConfig'));
  // `config` takes --project wherever it stands on the line, so its subcommands read it from there.
  config
    .command('set')
    .description('change one setting of a running project')
    .argument('<key>', 'as in a config file: max_agents, verify, repos.shop.grants.read')
    .argument('<value>', 'as in a config file; "" unsets it')
    .configureHelp({ showGlobalOptions: true })
    .action(async (key: string, value: string) =>
      (await import('../projects/settings.ts')).set({ key, value }, config.opts()),
    );
  config
    .command('apply')
    .description('have a running project take up what has changed in its config files')
    .configureHelp({ showGlobalOptions: true })
    .action(async () => (await import('../projects/settings.ts')).apply(config.opts()));
  config
    .command('set-protocol')
    .description('choose how `bloom repo clone owner/name` reaches GitHub')
    .addArgument(new Argument('<protocol>', 'what git is to use').choices(['ssh', 'https']))
    .action(lazy(() => import('./config.ts'), 'setProtocol'));
}
