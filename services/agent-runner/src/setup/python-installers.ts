// What venv, pip and uv read. Each installs the repo's own project afresh when it is run again.
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { inRepo, literally, NotKeepable, readInRepo } from './files.ts';
import type { Call, Installing } from './installer.ts';

const PROJECT_FILES = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  '*requirements*.{txt,in}',
  'requirements',
];
const PYTHON = /(^|\/)python[\d.]*$/;

/** The venvs that earlier commands made, by their paths from the top, and the one that is active. */
export interface Venvs {
  made: string[];
  active?: string;
}

/** The folder that `python3 -m venv` makes. */
export function venvMadeBy({ words, folder }: Call): string | undefined {
  const [python = '', m, module, ...rest] = words;
  const [name, extra] = rest.filter((word) => word[0] !== '-');
  const isVenv = PYTHON.test(python) && m === '-m' && module === 'venv';
  return isVenv && name && !extra ? inRepo(folder, name) : undefined;
}

export function pipInstaller(call: Call, { made, active }: Venvs): Installing | undefined {
  const [program = '', ...rest] = call.words;
  const isModule = PYTHON.test(program) && rest[0] === '-m' && rest[1] === 'pip';
  const [verb, ...args] = isModule ? rest.slice(2) : rest;
  if (!(isModule || /(^|\/)pip[\d.]*$/.test(program)) || verb !== 'install') return;
  const venv = program.includes('/') ? posix.join(call.folder, program, '../..') : active;
  if (!venv || !made.includes(venv)) return;

  const [inputs, projects] = [new Set<string>(), new Set<string>()];
  readArguments(args, call.folder);

  /** pip finds a requirements file from the one that names it, and all else from where it runs. */
  function readArguments(words: string[], folder: string): void {
    const split = words.flatMap(
      (it) => /^(--[\w-]+(?==)|-[rcef](?=.))=?(.*)/.exec(it)?.slice(1) ?? it,
    );
    for (const [at, word] of split.entries()) {
      const flag = split[at - 1] ?? '';
      if (/^(-t|--(target|prefix|root|user|src|python|group))$/.test(word) || word.includes('${'))
        throw new NotKeepable(`Bloom cannot follow pip's ${word}`);
      if (word[0] === '-' || /^(?!file:)[\w+]+:\/\//.test(word)) continue;
      if (/^(-[rc]|--requirement|--constraint)$/.test(flag)) readFile(inRepo(folder, word));
      else if (/^(-f|--find-links)$/.test(flag))
        inputs.add(inRepo(call.folder, word)).add(inRepo(folder, word));
      else if (/^(-e|--editable)$/.test(flag) || /^\.|\/|^file:|\.(whl|zip|tar\.gz)$/.test(word)) {
        const path = inRepo(call.folder, word.replace(/^.*file:|[[#;].*/g, ''));
        const isFolder = statSync(join(call.top, path), { throwIfNoEntry: false })?.isDirectory();
        (isFolder ? projects : inputs).add(path);
      }
    }
  }

  function readFile(path: string): void {
    if (inputs.has(path)) return;
    inputs.add(path);
    const text = readInRepo(call.top, path);
    if (text === null || text.includes('\0')) throw new NotKeepable(`Bloom cannot read ${path}`);
    const words = text.replace(/\\\n|(^|\s)#.*/gm, ' ').split(/\s+/);
    readArguments(words.filter(Boolean), posix.dirname(path));
  }

  const ofProjects = [...projects].flatMap((project) =>
    PROJECT_FILES.map((name) => posix.join(literally(project), name)),
  );
  return {
    inputs: [...[...inputs].map(literally), ...ofProjects],
    ...(projects.size > 0 && { redo: call.words, buildsProject: true }),
  };
}

export function uvInstaller({ words, top, folder }: Call): Installing | undefined {
  const [program, verb, ...flags] = words;
  const isOther = (flag: string) => /^--(project|directory|active|script|config-file)/.test(flag);
  if (program !== 'uv' || verb !== 'sync' || flags.some(isOther)) return;
  if (!statSync(join(top, folder, 'uv.lock'), { throwIfNoEntry: false })) return;
  const names = ['uv.lock', 'uv.toml', '**/pyproject.toml'];
  const inputs = names.map((name) => posix.join(literally(folder), name));
  return { inputs, redo: words, buildsProject: true };
}
