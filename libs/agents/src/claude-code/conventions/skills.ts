import { join } from 'node:path';
import { type File, type Files, filesBelow, type LeaveOut, MAX_FILES, textOf } from './files.ts';
import {
  type Fields,
  globsFromTop,
  globsIn,
  picked,
  splitFrontMatter,
  withFrontMatter,
} from './front-matter.ts';
import { hooksFrom } from './hooks.ts';
import type { Scripts } from './scripts.ts';

/** One `.claude` folder, of the repo or of the operator. */
export interface Source {
  files: Files;
  claudeFolder: string;
  /** The folder of the repo that it is about, or `.` for all of it. */
  folder: string;
  /** Where the agent finds the files that come with a skill. */
  placeSkill(path: string, name: string): Promise<string> | string;
  scripts: Scripts;
  withHooks: boolean;
  leaveOut: LeaveOut;
}

/** A file for Claude Code's config folder: its path there, its text, and a skill's stated name. */
export type Written = [path: string, text: string, name?: unknown];

const SKILL_FIELDS = [
  ...['name', 'description', 'when_to_use', 'argument-hint', 'arguments', 'model', 'effort'],
  ...['disable-model-invocation', 'user-invocable', 'disallowed-tools', 'context', 'agent'],
];

export const within = (file: File, { leaveOut }: Source): LeaveOut => {
  return (what) => leaveOut(`${what} (${file.path})`);
};

export function hooksOf(fields: Fields, file: File, source: Source, variables = {}) {
  if (!source.withHooks) return;
  return hooksFrom(fields.hooks, { scripts: source.scripts, variables }, within(file, source));
}

function skillFields(fields: Fields, body: string, source: Source): Fields {
  return {
    // Claude Code would otherwise take the first line, which may be Bloom's.
    description: /[^\s#].*/.exec(body)?.[0].slice(0, 200),
    ...picked(fields, SKILL_FIELDS),
    paths: globsFromTop(source.folder, globsIn(fields.paths)),
    // Claude Code then leaves the commands in a skill's text to Bloom's policy, as it does all calls.
    'allowed-tools': /!`|```!/.test(body) ? ['Bash'] : undefined,
  };
}

/** Reads files together, and gives what `write` makes of each. */
export async function rewritten<T>(
  found: [string, File | undefined][],
  { leaveOut }: Source,
  write: (name: string, file: File, fields: Fields, body: string) => Promise<T> | T,
): Promise<T[]> {
  const texts = await Promise.all(found.map(([, file]) => textOf(file, leaveOut)));
  const written: T[] = [];
  for (const [at, [name, file]] of found.entries()) {
    const text = texts[at];
    if (!file || text === undefined) continue;
    const { fields, body } = splitFrontMatter(text);
    written.push(await write(name, file, fields, body));
  }
  return written;
}

export const markdownIn = (name: string, { files, claudeFolder, leaveOut }: Source) =>
  filesBelow(files, join(claudeFolder, name), leaveOut).filter(([path]) => path.endsWith('.md'));

/** Only `SKILL.md` goes where Claude Code loads it: with more, a folder could be a plugin. */
export function skillsOf(source: Source): Promise<Written[]> {
  const top = join(source.claudeFolder, 'skills');
  const found = source.files
    .namesIn(top)
    .slice(0, MAX_FILES)
    .map((name): [string, File | undefined] => [
      name,
      source.files.find(join(top, name, 'SKILL.md')),
    ]);
  return rewritten(found, source, async (name, file, fields, body): Promise<Written> => {
    const place = await source.placeSkill(join(top, name), name);
    const hooks = hooksOf(fields, file, source, { CLAUDE_SKILL_DIR: place });
    const text = body
      .replaceAll('${CLAUDE_SKILL_DIR}', () => place)
      .replaceAll(`~/.claude/skills/${name}/`, () => `${place}/`);
    const opening = `This skill's own files are in ${place}, and its relative paths start there.`;
    return [
      join('skills', name, 'SKILL.md'),
      withFrontMatter({ ...skillFields(fields, body, source), hooks }, `${opening}\n\n${text}`),
      fields.name,
    ];
  });
}

/** The older form of a skill: one file. */
export const commandsOf = (source: Source) =>
  rewritten(markdownIn('commands', source), source, (name, file, fields, body): Written => {
    const hooks = hooksOf(fields, file, source);
    const text = withFrontMatter({ ...skillFields(fields, body, source), hooks }, body);
    return [join('commands', name), text, fields.name];
  });

/** What the model may call these by. */
export const namesOf = (skills: Written[]) =>
  skills.flatMap(([path, , name]) => [
    path.replace(/^\w+\/|\/SKILL\.md$|\.md$/g, '').replaceAll('/', ':'),
    ...(typeof name === 'string' ? [name] : []),
  ]);
