import { type Command, Option } from 'commander';
import { inProject } from '../tasks/project-options.ts';
import { lazy } from '../terminal/lazy.ts';

const WORKSPACE = ['<workspace>', "the workspace's name or id"] as const;

export function register(program: Command): void {
  program.commandsGroup('Workspaces:');
  inProject(program.command('try'))
    .description("get a checkout in which to run a task's work, or the feature, before it lands")
    .argument('[task]', "the task's id (default: the work that waits for you, or the feature)")
    .action(lazy(() => import('./try.ts'), 'tryWork'));

  const workspace = program
    .command('workspace')
    .description('work by hand with an agent, in a checkout of its own');

  workspace
    .command('start')
    .description('start a workspace, and give its agent a first prompt')
    .argument('<project>', "a project's name or id, or the path of a git repo")
    .argument('[prompt]', 'what the agent is to do')
    .option('--name <name>', 'its name (default: the start of the prompt)')
    .option('--repo <name>', 'which repo, where the project has several')
    .option('--base <branch>', 'the branch that it is cut from and merges into')
    .option('--agent <name>', "which agent (default: the project's)")
    .option('--model <id>', "the session's model")
    .addOption(
      new Option('--effort <level>', 'how hard it thinks').choices([
        'low',
        'medium',
        'high',
        'max',
      ]),
    )
    .addOption(
      new Option(
        '--mode <mode>',
        'what it may do unasked: ask and plan only read, edits also edits, and sandbox (the default) runs commands too',
      ).choices(['ask', 'edits', 'sandbox', 'plan']),
    )
    .option('--wait', 'print the turn as it goes')
    .action(lazy(() => import('./start.ts'), 'start'));
  workspace
    .command('list')
    .description('list workspaces')
    .argument('[project]', "a project's name or id (default: every project)")
    .option('--archived', 'list the archived ones too')
    .action(lazy(() => import('./show.ts'), 'list'));
  workspace
    .command('say')
    .description("send a prompt to a workspace's newest session, and print the turn")
    .argument(...WORKSPACE)
    .argument('<prompt>', 'what the agent is to do')
    .action(lazy(() => import('./talk.ts'), 'say'));
  workspace
    .command('stop')
    .description("stop a workspace's turns, keeping their edits, and print the queued prompts")
    .argument(...WORKSPACE)
    .action(lazy(() => import('./talk.ts'), 'stop'));
  workspace
    .command('diff')
    .description('print all that a workspace would merge')
    .argument(...WORKSPACE)
    .action(lazy(() => import('./show.ts'), 'diff'));
  workspace
    .command('rename')
    .description('rename a workspace; its branch stays')
    .argument(...WORKSPACE)
    .argument('<name>', 'the new name')
    .action(lazy(() => import('./change.ts'), 'rename'));
  workspace
    .command('merge')
    .description("send a workspace's work through verify, review and the merge queue")
    .argument(...WORKSPACE)
    .option(
      '--reviewed <id>',
      'merge exactly the diff with this id (default: the last that you read)',
    )
    .option('--wait', 'wait until it has landed')
    .action(lazy(() => import('./change.ts'), 'merge'));
  workspace
    .command('archive')
    .description("delete a workspace's folder, unless it holds work that exists nowhere else")
    .argument(...WORKSPACE)
    .option('--delete-branch', 'delete its branch too')
    .option('--force', 'go ahead, although work that exists nowhere else is destroyed')
    .action(lazy(() => import('./archive.ts'), 'archive'));
  workspace
    .command('restore')
    .description('bring an archived workspace back, from its branch')
    .argument(...WORKSPACE)
    .action(lazy(() => import('./archive.ts'), 'restore'));
}
