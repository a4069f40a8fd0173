import { join } from 'node:path';
import { expect, inject, it } from 'vitest';
import { HelpfulCommand, offerHelp } from './usage.ts';

const subjects = Object.values(import.meta.glob('./*/commands.ts', { eager: true }));

function givenProgram() {
  const printed = [];
  const write = (text) => printed.push(text);
  const program = new HelpfulCommand('bloom')
    .exitOverride()
    // A line that parsed after all would otherwise start a Bloom.
    .hook('preAction', (_, command) => expect(command.name()).toBe('help'))
    .configureOutput({ writeOut: write, writeErr: write });
  for (const { register } of subjects) register(program);
  offerHelp(program);
  return { program, printed };
}

const everyCommand = ({ commands }) => commands.flatMap((each) => [each, ...everyCommand(each)]);
const commands = everyCommand(givenProgram().program);

it("runs away from the tester's own Bloom", () => {
  expect(process.env.BLOOM_HOME).toBe(join(inject('buildFolder'), 'home'));
});

it('describes every command, argument and option', () => {
  const bare = commands.flatMap((command) => [
    ...(command.description() ? [] : [command.name()]),
    ...[...command.registeredArguments, ...command.options]
      .filter(({ description, hidden }) => !description && !hidden)
      .map((part) => `${command.name()} ${part.name()}`),
  ]);
  expect(commands.length).toBeGreaterThan(80);
  expect(bare).toEqual([]);
});

it.each([
  ['new add CSV export', 1, 'Put quotes around text'],
  ['config set merge', 1, "'value': as in a config file"],
  ['serve', 1, '"orchestrator"'],
  ['serve ingres', 1, "'ingres' is not a known service. Allowed choices are orchestrator"],
  ['stop', 1, "unknown command 'stop'\n(Did you mean down?)"],
  ['stauts', 1, '(Did you mean status?)'],
  ['say shop', 1, "'text': an answer"],
  ['mcp conect', 1, "unknown command 'conect'. bloom mcp has connect, regenerate."],
  ['dead-letters 3', 1, "unknown command '3'. bloom dead-letters has list, show, retry, drop."],
  ['dead-letters list 3', 1, 'Usage: bloom dead-letters list'],
  ['repo worktree list a b', 1, 'Usage: bloom repo worktree list'],
  ['run shop/tasks.yaml', 1, 'takes no argument. Put --file before "shop/tasks.yaml".'],
  ['questions shop', 1, 'Put --project or --file before "shop".'],
  ['note cart -x is gone', 1, 'Put -- before text'],
  ['repo worktree remove shop', 1, '`bloom repo worktree remove --help` says more.'],
  ['help repo bogus', 1, "unknown command 'bogus'\nUsage: bloom repo "],
  ['help repo worktree add', 0, 'Usage: bloom repo worktree add [options] <repo> [branch]'],
  ['help', 0, 'To begin:'],
])('answers `bloom %s`', async (line, exitCode, words) => {
  const { program, printed } = givenProgram();
  const parsing = program.parseAsync(line.split(' '), { from: 'user' });
  await expect(parsing).rejects.toMatchObject({ exitCode });
  expect(printed.join('')).toContain(words);
});
