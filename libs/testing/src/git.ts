import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from './scratch.ts';

/** Text by path; null deletes the file. */
type Files = Record<string, string | null>;

const env = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Owner',
  GIT_AUTHOR_EMAIL: 'owner@example.com',
  GIT_COMMITTER_NAME: 'Owner',
  GIT_COMMITTER_EMAIL: 'owner@example.com',
};

/** Works in an existing checkout as a person would, with none of this machine's git settings. */
export function repoAt(path: string) {
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: path, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();

  const read = (name: string) => readFileSync(join(path, name), 'utf8');

  function write(files: Files) {
    for (const [name, text] of Object.entries(files)) {
      const file = join(path, name);
      mkdirSync(dirname(file), { recursive: true });
      if (text === null) rmSync(file);
      else writeFileSync(file, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    }
  }

  /** Commits these files, ignored or not, and gives the commit's id. */
  function commit(files: Files, message = 'Change files') {
    write(files);
    git('update-index', '--add', '--remove', '--', ...Object.keys(files));
    git('commit', '--quiet', '--allow-empty', '-m', message);
    return git('rev-parse', 'HEAD');
  }

  return { path, git, read, write, commit };
}

/** A checkout that goes when the test ends. With no files, it has no commit. */
export function makeRepo(files: Files = {}, { branch = 'main' } = {}) {
  const repo = repoAt(scratchFolder());
  repo.git('init', '--quiet', '--initial-branch', branch);
  if (Object.keys(files).length > 0) repo.commit(files, 'Start the project');
  return repo;
}
