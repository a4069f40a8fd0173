import { dirname, join, resolve } from 'node:path';
import { type File, type Files, filesBelow, type LeaveOut, textOf } from './files.ts';
import { globsFromTop, globsIn, splitFrontMatter, withFrontMatter } from './front-matter.ts';

/** A `CLAUDE.md`, an `AGENTS.md` or a rule. */
export interface Instruction {
  path: string;
  /** The folder of the repo that it is about, or `.` for all of it. */
  folder: string;
  isRule?: boolean;
}

/** As many hops as Claude Code follows. */
const MAX_IMPORT_DEPTH = 5;
const MAX_IMPORTS = 200;

const NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md', '.claude/AGENTS.md'];

export const instructionsIn = (folder: string): Instruction[] =>
  NAMES.map((name) => ({ path: join(folder, name), folder }));

export const rulesIn = (files: Files, rules: string, folder: string, leaveOut: LeaveOut) =>
  filesBelow(files, rules, leaveOut)
    .filter(([name]) => name.endsWith('.md'))
    .map(([name]): Instruction => ({ path: join(rules, name), folder, isRule: true }));

/** What a text imports with `@path`, outside its code, and the text without its comments. */
function readMarkdown(text: string): { imports: string[]; shown: string } {
  const [imports, shown]: [string[], string[]] = [[], []];
  let fence: string | undefined;
  let isComment = false;
  for (const line of text.split('\n')) {
    isComment ||= !fence && line.startsWith('<!--');
    if (isComment) {
      const end = line.indexOf('-->');
      isComment = end < 0;
      if (!isComment && line.slice(end + 3).trim()) shown.push(line.slice(end + 3));
      continue;
    }
    shown.push(line);
    const marks = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    if (marks && (!fence || marks.startsWith(fence))) fence = fence ? undefined : marks;
    else if (!fence) {
      const prose = line.replace(/`[^`]*`/g, '`');
      for (const [, path = ''] of prose.matchAll(/(?:^|[\s*])@((?:\\ |[^\s\\#*])+)/g)) {
        imports.push(path.replaceAll('\\ ', ' '));
      }
    }
  }
  return { imports, shown: shown.join('\n') };
}

/** No line has as many backticks as the fence, even if the characters between them were dropped. */
function asCode(text: string): string {
  const most = text.split('\n').reduce((n, line) => Math.max(n, line.split('`').length), 3);
  return ['`'.repeat(most), text.trim(), '`'.repeat(most)].join('\n');
}

function imported(files: Files, from: File, path: string): File | undefined {
  const located = (name: string) =>
    files.home
      ? resolve(dirname(from.path), name.replace(/^~(?=\/)/, files.home))
      : name.startsWith('/')
        ? name
        : `${dirname(from.path)}/${name}`;
  // As at the end of a sentence.
  return files.find(located(path)) ?? files.find(located(path.replace(/[.,;:!?)]{1,3}$/, '')));
}

/** Claude Code loads it at once or, if it has `paths`, when the agent first opens such a file. */
export interface Rule {
  paths: string[] | undefined;
  text: string;
}

/** Rules for the same paths share a file, since Claude Code reads a folder in no fixed order. */
export function ruleFiles(rules: Rule[]): string[] {
  const files = new Map<string, string>();
  for (const { paths, text } of rules) {
    const head = withFrontMatter({ paths }, '');
    files.set(head, `${files.get(head) ?? head}${text}\n`);
  }
  return [...files.values()];
}

/**
 * Reads instructions and follows their imports, within `files`. Each is then fenced as code, where
 * Claude Code follows no import of its own: it can see the sign-in.
 */
export async function rulesFrom(
  files: Files,
  instructions: Instruction[],
  titleOf: (path: string) => string,
  leaveOut: LeaveOut,
): Promise<Rule[]> {
  const texts = new Map<string, Promise<string | undefined>>();
  const read = (file: File) =>
    texts.get(file.path) ?? texts.set(file.path, textOf(file, leaveOut)).get(file.path);
  const present = instructions.flatMap((it) => {
    const file = files.find(it.path);
    return file ? { ...it, file } : [];
  });
  await Promise.all(present.map(async ({ file }) => read(file)));

  /** By where they apply. A file that two names lead to, as `CLAUDE.md` and `AGENTS.md` may, comes once. */
  const given = new Set<string>();
  const rules: Rule[] = [];
  for (const { file, folder, isRule } of present) {
    const { fields } = splitFrontMatter((await read(file)) ?? '');
    const paths = globsFromTop(folder, isRule ? globsIn(fields.paths) : []);
    const sections: string[] = [];
    const queue = [{ file, depth: 0 }];
    for (const { file, depth } of queue) {
      const keys = [undefined, paths].map((scope) => JSON.stringify([scope, file.path]));
      if (keys.some((key) => given.has(key))) continue;
      given.add(keys[1] ?? '');
      const text = await read(file);
      if (!text?.trim()) continue;
      const { imports, shown } = readMarkdown(splitFrontMatter(text).body);
      const title = titleOf(file.path).replace(/[^\p{L}\p{N} ./'~,:()_-]/gu, '?');
      sections.push(`${title}\n\n${asCode(shown)}\n`);
      for (const path of depth < MAX_IMPORT_DEPTH ? imports : []) {
        const next = imported(files, file, path);
        if (next && queue.length <= MAX_IMPORTS) queue.push({ file: next, depth: depth + 1 });
        else if (/^[~/.]/.test(path)) leaveOut(`the import of ${path} in ${file.path}`);
      }
    }
    if (sections.length > 0) rules.push({ paths, text: sections.join('\n') });
  }
  return rules;
}
