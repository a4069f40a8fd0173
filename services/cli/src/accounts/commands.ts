import { type Command, Option } from 'commander';
import { lazy } from '../terminal/lazy.ts';

const PROJECT = "a project's name or id";
const PERSON = 'an email address, or an account id';

function registerAccount(program: Command): void {
  program
    .command('open')
    .description('open the dashboard, by a link that signs you in once')
    .argument('[project]', PROJECT)
    .option('--next <path>', 'the page to land on, such as /credentials')
    .action(lazy(() => import('./open.ts'), 'open'));
  program
    .command('account')
    .description('show your account, or name its GitHub login')
    .option('--github <login>', 'your login on GitHub')
    .option('--no-github', 'forget your GitHub login')
    .action(lazy(() => import('./account.ts'), 'account'));
  program
    .command('sign-out')
    .description('end your sessions in every browser')
    .action(lazy(() => import('./account.ts'), 'signOut'));
  program
    .command('link')
    .description('make a code that ties your user in a chat app to your account')
    .action(lazy(() => import('./account.ts'), 'link'));
  program
    .command('unlink')
    .description('untie your chat users of one channel')
    .argument('<channel>', 'as `bloom account` lists it, such as telegram')
    .argument('[user]', 'only the user with this id')
    .action(lazy(() => import('./account.ts'), 'unlink'));
}

function registerTokens(token: Command): void {
  token
    .command('create')
    .description('make a token, which is shown this once')
    .argument('[name]', 'what it is for')
    .option('--read-only', 'it can read, and change nothing')
    .option('--expires <days>', 'it stops working after this many days')
    .action(lazy(() => import('./tokens.ts'), 'create'));
  token
    .command('list')
    .description('list your tokens')
    .action(lazy(() => import('./tokens.ts'), 'list'));
  token
    .command('revoke')
    .description('end a token at once')
    .argument('<name>', "the token's name")
    .action(lazy(() => import('./tokens.ts'), 'revoke'));
}

function registerMembers(member: Command): void {
  const role = new Option('--role <role>', 'a member talks, answers and approves; a viewer reads');
  member
    .command('add')
    .description('add a person to a project, or change their role')
    .argument('<project>', PROJECT)
    .argument('<person>', PERSON)
    .addOption(role.choices(['member', 'viewer']).default('member'))
    .action(lazy(() => import('./members.ts'), 'add'));
  member
    .command('list')
    .description("list a project's members")
    .argument('[project]', `${PROJECT} (default: this folder's)`)
    .action(lazy(() => import('./members.ts'), 'list'));
  member
    .command('remove')
    .description('take a person off a project')
    .argument('<project>', PROJECT)
    .argument('<person>', PERSON)
    .action(lazy(() => import('./members.ts'), 'remove'));
}

function registerCredentials(credential: Command): void {
  const inStore = (name: string) =>
    credential
      .command(name)
      .option('-p, --project <project>', "a project's store (default: your account's)");
  inStore('set')
    .description('store a credential, which is asked for or read from stdin')
    .argument('<name>', 'GITHUB_TOKEN, ANTHROPIC_API_KEY, or a variable for agents')
    // Refused by the action, since the usual complaint could quote a secret.
    .allowExcessArguments()
    .action(lazy(() => import('./credentials.ts'), 'set'));
  inStore('list')
    .description('name the credentials in force')
    .action(lazy(() => import('./credentials.ts'), 'list'));
  inStore('remove')
    .description('remove a credential')
    .argument('<name>', "the credential's name")
    .action(lazy(() => import('./credentials.ts'), 'remove'));
  credential
    .command('rotate-key')
    .description('encrypt every credential again, with a new key')
    .action(lazy(() => import('./credentials.ts'), 'rotateKey'));
}

export function register(program: Command): void {
  program.commandsGroup('Accounts:');
  registerAccount(program);
  registerTokens(program.command('token').description('make, list and revoke API tokens'));
  registerMembers(program.command('member').description('share a project'));
  registerCredentials(program.command('credential').description('store keys and tokens'));
}
