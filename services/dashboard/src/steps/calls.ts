// Each agent names its tools and their fields in its own way. This reads them all into one form.
import type { TranscriptEntry } from '../api/resources.ts';
import { inWords } from '../controls/wording.ts';
import type { EntryRow } from './rows.ts';

type Edit = NonNullable<TranscriptEntry['edits']>[number];
type Input = Record<string, unknown>;

export type Call = { failed: boolean; output: string | undefined } & (
  | { kind: 'command'; command: string }
  | { kind: 'edit'; verb: string; edits: Edit[] }
  | { kind: 'plan'; items: { text: string; done: boolean }[] }
  | { kind: 'other'; verb: string; gist: string; fields: [string, string][]; picture?: string }
);

const COMMANDS = new Set(['Bash', 'execute', 'run']);
const PATHS = ['file_path', 'filePath', 'notebook_path', 'path'];
const TELLING = ['command', 'pattern', ...PATHS, 'url', 'query', 'description', 'title', 'skill'];
const VERBS = new Map([
  ['Grep', 'Searched for'],
  ['Glob', 'Listed'],
  ['WebFetch', 'Fetched'],
  ['WebSearch', 'Searched the web for'],
  ['Task', 'Asked a subagent'],
  ['Agent', 'Asked a subagent'],
  ['AskUserQuestion', 'Asked you'],
  ['ExitPlanMode', 'Proposed a plan'],
  ['other', 'Used a tool'],
]);

export const isPicture = (path: string) => /\.(png|jpe?g|gif|webp|avif|bmp)$/i.test(path);

/** Names the paths in `folder` from its top. */
export function relative(text: string, folder: string | undefined): string {
  if (!folder) return text;
  const top = folder.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const mention = new RegExp(`(?<![\\w./-])${top}(/(?=[\\w.@*[])|/?(?![\\w-]|\\.\\w))`, 'g');
  return text.replace(mention, (whole: string, _, at: number) =>
    whole.endsWith('/') && /[\w.@*[]/.test(text.charAt(at + whole.length)) ? '' : '.',
  );
}

/** A call's text is a JSON object, a title, or a title and then an object. */
function inputOf(text: string): { title: string; input: Input } {
  for (const { index } of [...text.matchAll(/(?<=^| )\{(?=["}])/g)].slice(0, 20)) {
    try {
      return { title: text.slice(0, index).trim(), input: JSON.parse(text.slice(index)) as Input };
    } catch {
      // That brace was part of the title.
    }
  }
  return { title: text, input: {} };
}

const textIn = (input: Input, ...names: string[]) =>
  names.map((name) => input[name]).find((value) => typeof value === 'string');

const objectsIn = (value: unknown): Input[] =>
  Array.isArray(value) ? value.filter((item): item is Input => item instanceof Object) : [];

function editsIn(input: Input, tool: string): Edit[] {
  const path = textIn(input, ...PATHS);
  if (path === undefined) return [];
  const content = textIn(input, 'content');
  if (content !== undefined && /^(write|edit)$/i.test(tool))
    return [{ path, before: '', after: content }];
  return [input, ...objectsIn(input.edits)].flatMap((each) => {
    const before = textIn(each, 'old_string', 'oldString');
    const after = textIn(each, 'new_string', 'newString');
    return before === undefined || after === undefined ? [] : { path, before, after };
  });
}

function commandIn({ command }: Input): string | undefined {
  if (!Array.isArray(command)) return typeof command === 'string' ? command : undefined;
  const isShell = command.length === 3 && /^-l?c$/.test(String(command[1]));
  return isShell ? String(command[2]) : command.join(' ');
}

/** Without what Claude Code adds for its model alone. A file's own text may hold the same tags. */
const withoutAsides = (text: string) =>
  text
    .replace(/^<tool_use_error>([^]*)<\/tool_use_error>$/, '$1')
    .replace(/\n*^<system-reminder>\n[^]*\n<\/system-reminder>\s*$(?![^])/m, '');

export function callOf({ entry, result, printed, folder }: Omit<EntryRow, 'key'>): Call {
  const { tool = 'other', step } = entry;
  const { title, input } = inputOf(entry.text);
  const near = (text: string) => relative(text, folder);
  const said = printed ?? (result && withoutAsides(result.text));
  const outcome = { failed: result?.failed ?? false, output: said && near(said).trimEnd() };

  if (COMMANDS.has(tool)) {
    const command = near(commandIn(input) ?? title).replace(/^cd "?\."? && /, '');
    return { ...outcome, kind: 'command', command };
  }
  const edits = (result?.edits ?? editsIn(input, tool)).map((it) => ({
    ...it,
    path: near(it.path),
  }));
  if (edits.length > 0) {
    const [asked, done] = edits.some(({ before }) => before)
      ? ['Edit', 'Edited']
      : ['Write', 'Wrote'];
    return { ...outcome, kind: 'edit', verb: result && !result.failed ? done : asked, edits };
  }
  const items = objectsIn(input.todos).map((todo) => ({
    text: textIn(todo, 'content') ?? '',
    done: todo.status === 'completed',
  }));
  if (items.length > 0 && !outcome.failed) return { ...outcome, kind: 'plan', items };

  const [first, ...rest] = step?.done.split(' ') ?? [];
  const [gist = ''] = near(
    step ? rest.join(' ') : title || (textIn(input, ...TELLING) ?? ''),
  ).split('\n', 1);
  const path = near(textIn(input, ...PATHS) ?? '');
  const saw = /^read$/i.test(tool) && result && !result.failed && !path.startsWith('/');
  return {
    ...outcome,
    kind: 'other',
    verb: first ?? VERBS.get(tool) ?? inWords(tool.replace(/^mcp__.+?__/, '')),
    gist,
    fields: Object.entries(input)
      .map(([name, value]): [string, string] => [
        inWords(name),
        near(typeof value === 'string' ? value : JSON.stringify(value, null, 2)),
      ])
      .concat(title.includes('\n') ? [['Input', near(title)]] : []),
    picture: saw && isPicture(path) ? path : undefined,
  };
}
