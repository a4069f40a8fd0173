import { HelpfulCommand } from '../../../services/cli/src/usage.ts';
import { JSON_SHAPES } from './json-shapes.ts';
import { code, page, prose, table } from './markdown.ts';

const subjects = import.meta.glob('../../../services/cli/src/*/commands.ts', { eager: true });

const everyCommand = ({ commands }) => commands.flatMap((each) => [each, ...everyCommand(each)]);
const nameOf = (command) =>
  command.parent.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();

function describe(command) {
  const help = command.createHelp();
  const name = nameOf(command);
  const options = help.visibleOptions(command).filter(({ long }) => long !== '--help');
  const rows = [
    ...command.registeredArguments.map((each) => [each.name(), help.argumentDescription(each)]),
    ...options.map((each) => [help.optionTerm(each), help.optionDescription(each)]),
  ];
  return [
    `## ${name}`,
    code(help.commandUsage(command).replace(' [options]', '')),
    prose(command.description().replace(/^./, (letter) => letter.toUpperCase())),
    table(
      ['Takes', 'Meaning'],
      rows.map(([term, meaning]) => [code(term), prose(meaning)]),
    ),
    name in JSON_SHAPES && `With \`--json\`: ${JSON_SHAPES[name]}.`,
  ];
}

export function commandsPage() {
  const program = new HelpfulCommand('bloom');
  for (const { register } of Object.values(subjects)) register(program);
  const commands = everyCommand(program).sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
  const unknown = Object.keys(JSON_SHAPES).filter((name) => !commands.map(nameOf).includes(name));
  if (unknown.length > 0) throw new Error(`There is no command ${unknown.join(', ')}`);
  return page(
    'the commands in services/cli',
    '# Commands',
    'Every command also takes `--help` and `--json`. [Scripts](../automation.md#scripts) has the exit statuses, and the fields of a project, a task and the other things that `--json` prints.',
    'Where a project is optional, Bloom takes `BLOOM_PROJECT`, then the project of the current folder, then your only one. Put `--` before text that starts with a hyphen.',
    ...commands.flatMap(describe),
  );
}
