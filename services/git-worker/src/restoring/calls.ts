import { posix } from 'node:path';
import { type Files, isManifest } from './files.ts';

const WORD = /[\w@./-]+(:[\w:-]+)?/g;
/** The word after one of these is run, or read as settings. Another may be a file to check. */
const RUNS_NEXT =
  /(^|[^\w.-])((ba|da|z)?sh|\.|source|node|tsx|ts-node|bun|run|python3?|ruby|perl|php|pwsh|exec|if|then|else|do|include|--config|--require|--import|-c|-f)(\s+-[\w=-]+)*["']?[ =]+["']?\$?$/;
/** The word is an argument of another, such as a linter, and not a command. */
const FOLLOWS_A_WORD = /(^|[^\w=.-])-*[\w.][\w.-]*["']?[ =]+["']?\$?$/;
const CHANGES_FOLDER = /(^|\W)(cd|pushd|-C|--prefix|--dir|--cwd|--directory)[ =]+["']?$/;
const IMPORTS = /\b(from|import|require|require_relative)[ (]+["']$/;
const SHELL_SCRIPT = /\.(ba|z)?sh$/;
const TOOLS_FOLDER = /(^|\/)(scripts?|tools|\.?ci|hack)\//;
/** npm's short names for `test`. */
const NPM_TEST = /\bnpm +(t|tst|it|cit)\b/;
const MOST_MANIFESTS = 500;

/** A shell command, or a script's text. */
export interface Caller {
  text: string;
  /** Where its relative paths may start, besides the top of the repo. */
  folders?: string[];
}

/** A file that is run. `isExamined`: the caller reads what it prints, as a test does of a program. */
export interface Call {
  path: string;
  isExamined: boolean;
}

interface Following {
  /** Whether a file that is run is one of the scripts, or else what they work on. */
  isScript: (call: Call) => boolean;
  /** The files that a program reads without being told, as `make` does its Makefile. */
  readBy?: (program: string) => string[];
}

/**
 * The scripts that `callers` run, however indirectly: the `files`, and the `names` of those in any
 * `package.json`. It reads the text and runs nothing, so it errs towards finding too much.
 */
export async function followCalls(
  target: Files,
  callers: Caller[],
  { isScript, readBy = () => [] }: Following,
) {
  const scripts = await packageScripts(target);
  const [files, names] = [new Set<string>(), new Set<string>()];
  const waiting = [...callers];

  function addName(name: string): void {
    if (names.has(name) || !scripts.has(name)) return;
    names.add(name);
    waiting.push(...(scripts.get(name) ?? []));
    for (const prefix of ['pre', 'post']) addName(prefix + name);
  }
  async function addFile(path: string, folders: string[]): Promise<void> {
    if (files.has(path) || !target.has(path)) return;
    files.add(path);
    const own = new Set([posix.dirname(path), ...folders]);
    waiting.push({ text: await target.text(path), folders: [...own] });
  }

  // The loop goes on to the callers that it adds.
  for (const { text, folders: given = [] } of waiting) {
    const folders = [...given];
    if (NPM_TEST.test(text)) addName('test');
    for (const { 0: word, index } of text.matchAll(WORD)) {
      const lead = text.slice(Math.max(0, index - 80), index).replace(/^[^]*\n/, '');
      const rest = text.slice(index + word.length, index + word.length + 200).replace(/\n[^]*/, '');
      addName(word);
      // As in `run-s test:*`.
      if (rest.startsWith(':*')) {
        for (const name of scripts.keys()) if (name.startsWith(`${word}:`)) addName(name);
      }
      if (CHANGES_FOLDER.test(lead)) folders.unshift(...placesOf(word, folders));
      for (const path of readBy(posix.basename(word))) await addFile(path, folders);

      const path = placesOf(word, folders).find(target.has);
      if (path === undefined || !isRun(target, path, lead)) continue;
      const isExamined = /(\$\(|`)[^)`]*$/.test(lead) || /^[^;&|]*\|(?!\|| *tee\b)/.test(rest);
      if (isScript({ path, isExamined })) await addFile(path, folders);
    }
  }
  return { files, names };
}

/** Whatever led to a file, as in `$(dirname "$0")/../check` or `$ROOT/check`, may be any folder. */
function placesOf(word: string, folders: string[]): string[] {
  const tails = [word, word.replace(/^[\w-]*\//, '')];
  const fromTop = word.replace(/^([\w-]*\/)??(\.*\/)+/, '');
  const inFolders = tails.flatMap((tail) => [...folders, '.'].map((top) => posix.join(top, tail)));
  return [...new Set([...inFolders, fromTop])].slice(0, 20);
}

function isRun(target: Files, path: string, lead: string): boolean {
  if (RUNS_NEXT.test(lead)) return true;
  if (IMPORTS.test(lead)) return TOOLS_FOLDER.test(path);
  const isProgram = target.entries.get(path)?.mode === '100755' || SHELL_SCRIPT.test(path);
  return isProgram && !FOLLOWS_A_WORD.test(lead.replace(/\b(timeout +\w+|env|time|nice) +$/, ''));
}

/** By name, since a monorepo runs a script of one name in each of its packages. */
async function packageScripts(target: Files): Promise<Map<string, Caller[]>> {
  const paths = [...target.entries.keys()]
    .filter((path) => isManifest(path) && !/(^|\/)node_modules\//.test(path))
    .sort((one, other) => one.split('/').length - other.split('/').length);
  const scripts = new Map<string, Caller[]>();
  for (const path of paths.slice(0, MOST_MANIFESTS)) {
    for (const [name, text] of Object.entries((await target.manifest(path))?.scripts ?? {})) {
      scripts.set(name, [...(scripts.get(name) ?? []), { text, folders: [posix.dirname(path)] }]);
    }
  }
  return scripts;
}
