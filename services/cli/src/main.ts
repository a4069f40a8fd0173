#!/usr/bin/env node
import { type Command, CommanderError, Help } from 'commander';
import { register as accounts } from './accounts/commands.ts';
import { register as deadLetters } from './dead-letters/commands.ts';
import { register as backups } from './backups/commands.ts';
import { register as checks } from './checks/commands.ts';
import { register as github } from './github/commands.ts';
import { register as history } from './history/commands.ts';
import { register as mcp } from './mcp/commands.ts';
import { register as memory } from './memory/commands.ts';
import { register as plans } from './plans/commands.ts';
import { register as projects } from './projects/commands.ts';
import { register as questions } from './questions/commands.ts';
import { register as repos } from './repos/commands.ts';
import { register as root } from './root/commands.ts';
import { register as running } from './running/commands.ts';
import { register as runtime } from './runtime/commands.ts';
import { register as tasks } from './tasks/commands.ts';
import { EXIT } from './terminal/errors.ts';
import { printFailure, useJson } from './terminal/output.ts';
import { reportError } from './terminal/report.ts';
import { HelpfulCommand, offerHelp } from './usage.ts';
import { register as workspaces } from './workspaces/commands.ts';

/** Written in by the build. */
declare const BLOOM_VERSION: string;

function offerJson(command: Command): void {
  command.option('--json', 'print one JSON value on stdout, and progress on stderr');
  command.commands.forEach(offerJson);
}

const program = new HelpfulCommand('bloom')
  .description('An AI Product Owner with a team of coding agents.')
  .version(BLOOM_VERSION)
  // Every command has --json, so the usual "[options]" would say nothing.
  .configureHelp({
    subcommandTerm: (command) => new Help().subcommandTerm(command).replace(' [options]', ''),
  })
  .exitOverride();

for (const register of [
  running,
  backups,
  runtime,
  deadLetters,
  projects,
  checks,
  plans,
  tasks,
  questions,
  workspaces,
  history,
  memory,
  root,
  repos,
  github,
  mcp,
  accounts,
])
  register(program);
offerHelp(program);
offerJson(program);

// As it is parsed, so that a usage error further along the line is JSON too.
program.on('option:json', useJson);

// `bloom events | head` is not a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exitCode = reportError(error, 'stdout');
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) {
    process.exitCode = reportError(error);
  } else if (error.exitCode !== 0) {
    const asksForCommand = error.code === 'commander.help';
    printFailure(
      asksForCommand ? 'Name a command.' : error.message.replace(/^error: /, ''),
      EXIT.usage,
    );
    process.exitCode = EXIT.usage;
  }
}
