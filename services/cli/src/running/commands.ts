import { Argument, type Command, Option } from 'commander';
import { deliverOption } from '../projects/commands.ts';
import { lazy } from '../terminal/lazy.ts';
import { SERVICE_NAMES } from './services.ts';

export function register(program: Command): void {
  program.commandsGroup('Running Bloom:');
  program
    .command('up')
    .description('run Bloom on this machine, until Ctrl-C or `bloom down`')
    .option('-d, --detach', 'run it in the background')
    .option(
      '--port <number>',
      'the port to listen on; 0 picks a free one (default: BLOOM_PORT, or 7420)',
    )
    .addOption(new Option('--report-to-parent').hideHelp())
    .action(lazy(() => import('./up.ts'), 'up'));
  program
    .command('down')
    .description('stop Bloom and all that it runs; projects carry on at the next start')
    .action(lazy(() => import('./down.ts'), 'down'));
  program
    .command('serve')
    .description('run one service, against the NATS server at BLOOM_NATS_URL')
    .addArgument(new Argument('<service>', 'the service to run').choices(SERVICE_NAMES))
    .action(lazy(() => import('./serve.ts'), 'serve'));
  program
    .command('doctor')
    .description('check what Bloom needs, and say how to mend what is missing')
    .option('--repo <repo>', "run this repo's setup and verify in the sandbox, as a project would")
    .action(lazy(() => import('./doctor.ts'), 'doctor'));
  const sandbox = program
    .command('sandbox')
    .description('say whether agents may run where this machine can have no sandbox');
  sandbox
    .command('allow-unconfined')
    .description('let your own projects run there, with all of your rights')
    .action(lazy(() => import('./sandbox.ts'), 'allow'));
  sandbox
    .command('forbid-unconfined')
    .description('take that back')
    .action(lazy(() => import('./sandbox.ts'), 'forbid'));
  program
    .command('demo')
    .description('build a small program with a scripted model; needs no key')
    .action(lazy(() => import('./demo.ts'), 'demo'));
  program
    .command('rebuild')
    .description('drop the read models and rebuild them from the log')
    .action(lazy(() => import('./rebuild.ts'), 'rebuild'));

  program.commandsGroup('Projects:');
  program
    .command('new')
    .description('give the Product Owner an idea to build')
    .argument('[idea]', 'what you want, in your own words, or the path of a document')
    .option('--from <file>', 'a PRD or a specification to start from; - reads stdin')
    .option('--quick', 'a small fix: one task, with no PRD')
    .addOption(deliverOption())
    .option('--name <name>', "the project's name (default: a few of the idea's words)")
    .option('--repo <repo>', 'a path, a URL or a name from bloom.config.yaml (default: a new repo)')
    .option('--github <owner/repo>', 'deliver there, by pull request; without --repo, clone it')
    .option('--path <subfolder>', 'the part of a monorepo that the project is about')
    .option('--into <branch>', 'where changes land (default: the default branch)')
    .option('--graph <file>', "a lifecycle graph to follow in place of Bloom's own")
    .option('-y, --yes', 'ask nothing: approve the PRD and the plan as drafted')
    .option('--wait', 'even with no terminal, follow the work until it is done or needs a person')
    .action(lazy(() => import('./new.ts'), 'newProject'));
}
