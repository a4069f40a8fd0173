import { type Command, Option } from 'commander';
import { inProject } from '../tasks/project-options.ts';
import { lazy } from '../terminal/lazy.ts';

export function register(program: Command): void {
  program.commandsGroup('Questions:');
  program
    .command('questions')
    .description('list what waits for a person')
    .option('-p, --project <project>', "a project's name or id (default: every project)")
    .option('-f, --file <file>', 'the plan file of the project')
    .option('--all', 'include answered and withdrawn questions')
    .action(lazy(() => import('./list.ts'), 'list'));
  inProject(program.command('answer'))
    .description('answer a question')
    .argument('<question>', "the question's id, from `bloom questions`")
    .argument('<text...>', 'yes, "no: the reason", one of its choices, or your own words')
    .action(lazy(() => import('./answer.ts'), 'answer'));
  inProject(program.command('ask'))
    .description('put a question to a person')
    .argument('<agent>', 'who is asking')
    .argument('<question>', 'what to ask')
    .option('--task <task>', 'the task that it is about (default, for an agent: its own)')
    .addOption(
      new Option(
        '--type <type>',
        'the kind of answer (default: what the other options imply, or open)',
      ).choices(['yes_no', 'choice', 'open']),
    )
    .option('--choices <a,b>', 'the answers to choose from, separated by commas')
    .option('--on-yes <status>', 'the status that a yes gives the task, such as done')
    .option('--on-no <status>', 'the status that a no gives the task, such as blocked')
    .option('--hosts <a,b>', 'for an agent: ask for these hosts to be opened to its sandbox')
    .option('--wait', 'wait for the answer, and print it')
    .action(lazy(() => import('./ask.ts'), 'ask'));
}
