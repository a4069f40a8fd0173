import { Command, type ErrorOptions, Help } from 'commander';

const TO_BEGIN = `
To begin:
  bloom demo                                see it work, with no key
  bloom doctor                              check that this machine is ready
  bloom new "add CSV export" --repo ./shop  build something of your own`;

/** Other tools' words for Bloom's commands. Spelling alone would offer `status` for `start`. */
const KNOWN_AS = new Map([
  ['start', 'up'],
  ['stop', 'down'],
  ['tasks', 'list'],
  ['login', 'open'],
  ['version', '--version'],
]);

/** As it is typed: `bloom repo clone`. */
const typed = (command: Command): string =>
  command.parent ? `${typed(command.parent)} ${command.name()}` : command.name();

/** Commander's complaints name the fault. These say what to do about it, too. */
function mended(command: Command, message: string, code: string | undefined): string {
  const takes = command.registeredArguments;
  if (code === 'commander.missingArgument') {
    const missing = takes[command.args.length];
    return missing ? `${message}: ${new Help().argumentDescription(missing)}` : message;
  }
  const meant = !command.parent && KNOWN_AS.get(command.args[0] ?? '');
  if (code === 'commander.unknownCommand' && meant) {
    return `error: unknown command '${command.args[0]}'\n(Did you mean ${meant}?)`;
  }
  if (code === 'commander.invalidArgument') {
    return message.replace(
      /command-argument value ('.*') is invalid for argument '(.*?)'/,
      '$1 is not a known $2',
    );
  }
  if (code === 'commander.excessArguments' && command.commands.length > 0) {
    const names = command.commands.map((each) => each.name()).join(', ');
    return `error: unknown command '${command.args[0]}'. ${typed(command)} has ${names}.`;
  }
  if (code === 'commander.excessArguments' && takes.length > 0) {
    return `${message} Put quotes around text that has spaces.`;
  }
  const valued = command.options.filter(({ required, hidden }) => required && !hidden);
  if (code === 'commander.excessArguments' && valued.length > 0) {
    const flags = valued.map(({ long }) => long).join(' or ');
    return `error: ${typed(command)} takes no argument. Put ${flags} before "${command.args[0]}".`;
  }
  if (code === 'commander.unknownOption' && takes.some(({ variadic }) => variadic)) {
    return `${message}\nPut -- before text that starts with a hyphen.`;
  }
  return message;
}

/** A command whose usage errors show how it is used. Its subcommands are of the same kind. */
export class HelpfulCommand extends Command {
  override createCommand(name?: string): Command {
    return new HelpfulCommand(name);
  }

  /** Front matter and a list start with hyphens, but no option looks like either. */
  override parseOptions(args: string[]) {
    const { operands, unknown } = super.parseOptions(
      args.map((arg) => (/^(---|--?\s)/.test(arg) && this.commands.length === 0 ? ` ${arg}` : arg)),
    );
    return { operands, unknown };
  }

  override error(message: string, options?: ErrorOptions): never {
    // `bloom dead-letters 3` arrives at the default subcommand, which nobody typed.
    const { parent } = this;
    if (options?.code === 'commander.excessArguments' && parent && parent.args[0] !== this.name()) {
      return parent.error(message, options);
    }
    const name = typed(this);
    this.showHelpAfterError(`Usage: ${name} ${this.usage()}\n\`${name} --help\` says more.`);
    return super.error(mended(this, message, options?.code), options);
  }
}

/** Commander's own `help` goes one level down, and answers a wrong name with the whole list. */
export function offerHelp(program: Command): void {
  program.commandsGroup('Help:').addHelpText('after', TO_BEGIN);
  program
    .command('help')
    .description('show what a command does and takes')
    .argument('[command...]', 'the command, as in `repo worktree add`')
    .action((names: string[]) => {
      const below = (parent: Command, name: string) =>
        parent.commands.find((each) => each.name() === name) ??
        parent.error(`error: unknown command '${name}'`);
      names.reduce(below, program).help();
    });
}
