import { type Command, Option } from 'commander';
import { lazy } from '../terminal/lazy.ts';

const PROJECT = ['<project>', "a project's name or id"] as const;
const HERE = ['[project]', "a project's name or id (default: this folder's)"] as const;
const HERE_OR_ALL = [
  '[project]',
  "a project's name or id (default: this folder's, or all of them)",
] as const;

export const deliverOption = () =>
  new Option(
    '--deliver <how>',
    'land each task as it is ready, or the whole feature at once',
  ).choices(['tasks', 'feature']);

export function register(program: Command): void {
  program.commandsGroup('Projects:');
  program
    .command('say')
    .description('tell the Product Owner something, and print its reply')
    .argument(...PROJECT)
    .argument('<text...>', 'an answer, a change to the draft, or a question')
    .action(lazy(() => import('./talk.ts'), 'say'));
  program
    .command('chat')
    .description('talk with the Product Owner; piped input is one message a line')
    .argument(...HERE)
    .action(lazy(() => import('./talk.ts'), 'chat'));
  program
    .command('approve')
    .description(
      'approve what waits for approval: a PRD, a plan, a change of plan, a checkpoint or a merge',
    )
    .argument(...HERE)
    .addOption(deliverOption())
    .option('--wait', 'then follow the work, until it is done or needs a person')
    .action(lazy(() => import('./approve.ts'), 'approve'));
  program
    .command('projects')
    .description('list the projects')
    .option('--all', 'include those that are archived')
    .action(lazy(() => import('./status.ts'), 'projects'));
  program
    .command('status')
    .description('show where a project stands, and what it waits for')
    .argument(...HERE_OR_ALL)
    .option('--wait', 'first follow the work, until it is done or needs a person')
    .addOption(
      new Option(
        '--at <position|time>',
        'show it as it was, at a position from `bloom events` or a time: "2026-03-01 09:30" or "2h ago"',
      ).conflicts('wait'),
    )
    .action(lazy(() => import('./status.ts'), 'status'));
  program
    .command('pause')
    .description("end a project's running work and start no more; nothing is lost")
    .argument(...HERE)
    .option('--all', 'pause every project that is under way')
    .action(lazy(() => import('./pause.ts'), 'pause'));
  program
    .command('resume')
    .description('carry on after a pause, or bring an archived project back')
    .argument(...HERE)
    .action(lazy(() => import('./pause.ts'), 'resume'));
  program
    .command('archive')
    .description('pause a project and put it away; resume brings it back')
    .argument(...PROJECT)
    .action(lazy(() => import('./closing.ts'), 'archive'));
  program
    .command('delete')
    .description('delete all that Bloom recorded of a project; its repos and branches stay')
    .argument(...PROJECT)
    .option('-y, --yes', 'do not ask first')
    .action(lazy(() => import('./closing.ts'), 'deleteProject'));
  program
    .command('cost')
    .description('show what a project has spent, by task and by model')
    .argument(...HERE_OR_ALL)
    .action(lazy(() => import('./cost.ts'), 'cost'));
  program
    .command('budget')
    .description("set a project's budget or, with no amount, show it")
    .argument(...PROJECT)
    .argument('[usd]', 'the dollars that it may spend in all')
    .option('--daily <usd>', 'the dollars that all projects together may spend today')
    .option('--tokens <count>', 'the tokens that it may use of models whose price is unknown')
    .action(lazy(() => import('./budget.ts'), 'budget'));
  program
    .command('events')
    .description('print the event log, one event a line')
    .argument('[project]', "a project's name or id (default: every project)")
    .option('--follow', 'go on printing until Ctrl-C')
    .action(lazy(() => import('./events.ts'), 'events'));
}
