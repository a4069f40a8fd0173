import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const gitEnvironment = (login) => ({
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: login,
  GIT_AUTHOR_EMAIL: 'author@example.com',
  GIT_COMMITTER_NAME: 'GitHub',
  GIT_COMMITTER_EMAIL: 'github@example.com',
});

/** Refuses the refs in `PROTECTED`, pull requests' own, and commits against `AUTHORS` or `NO_WORKFLOWS`. */
const PRE_RECEIVE = `#!/bin/sh
while read -r old new ref; do
  case "$ref" in refs/pull/*) echo "deny updating a hidden ref" >&2; exit 1;; esac
  case " $PROTECTED " in *" $ref "*)
    echo "error: GH006: Protected branch update failed for $ref." >&2; exit 1;;
  esac
  case "$new" in *[!0]*) ;; *) continue;; esac
  [ -z "$AUTHORS" ] || for address in $(git log --format=%ae "$new" --not --all); do
    case "$address" in *"$AUTHORS") ;; *)
      echo "error: GH013: Repository rule violations found for $ref." >&2; exit 1;;
    esac
  done
  [ -z "$NO_WORKFLOWS" ] || for file in $(git log --format= --name-only "$new" --not --all -- .github/workflows); do
    echo "refusing to allow a Personal Access Token to create or update workflow \\\`$file\\\` without \\\`workflow\\\` scope" >&2; exit 1
  done
done
`;

/** Runs git in a folder. `attempt` gives undefined where `git` would throw. */
export function gitIn(path) {
  const run = (args, { login = 'GitHub', env = {}, input = '' } = {}) =>
    spawnSync('git', args, {
      cwd: path,
      env: { ...gitEnvironment(login), ...env },
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });

  function attempt(args, options = {}) {
    const { status, stdout } = run(args, options);
    return status === 0 ? stdout.trimEnd() : undefined;
  }

  function git(args, options = {}) {
    const { status, stdout, stderr, error } = run(args, options);
    if (status !== 0) throw new Error(`git ${args.join(' ')}: ${error?.message ?? stderr}`);
    return stdout.trimEnd();
  }
  return { git, attempt };
}

export function makeBare(path, branch) {
  mkdirSync(join(path, 'hooks'), { recursive: true });
  const { git, attempt } = gitIn(path);
  git(['init', '--quiet', '--bare', '--template=', '--initial-branch', branch]);
  git(['config', 'receive.autogc', 'false']);
  writeFileSync(join(path, 'hooks', 'pre-receive'), PRE_RECEIVE, { mode: 0o755 });

  // Answers about commits never change, and polling asks for them again and again.
  const answers = new Map();
  function ask(...args) {
    const key = args.join(' ');
    if (!answers.has(key)) answers.set(key, attempt(args));
    return answers.get(key);
  }

  return {
    path,
    git,
    attempt,
    branches: () =>
      new Map(
        git(['for-each-ref', '--format=%(refname:strip=2) %(objectname)', 'refs/heads'])
          .split('\n')
          .filter(Boolean)
          .map((line) => line.split(' ')),
      ),
    holds: (commit, ancestor) => ask('merge-base', '--is-ancestor', ancestor, commit) !== undefined,
    /** The commits that `head` adds to `base`. */
    commits: (base, head) =>
      ask('rev-list', '--header', head, `^${base}`)
        .split('\0')
        .filter((text) => text.trim())
        .map((text) => ({
          sha: text.slice(0, text.indexOf('\n')),
          isSigned: /^gpgsig /m.test(text),
          committer: /^committer .*<(.*)>/m.exec(text)[1],
        })),
    /** Undefined for a conflict. */
    mergedTree: (base, head) => ask('merge-tree', '--write-tree', base, head),

    /** The files that `head` changes since it left `base`, each with its hunks. */
    changes(base, head) {
      const diff = ['diff', '--no-renames', `${base}...${head}`];
      const fields = ask(...diff, '--name-status', '-z').split('\0');
      return Array.from({ length: Math.floor(fields.length / 2) }, (_, index) => {
        const filename = fields[index * 2 + 1];
        const status = { A: 'added', D: 'removed' }[fields[index * 2]] ?? 'modified';
        const patch = /^@@ [^]*/m.exec(ask(...diff, '--', `:(literal)${filename}`))?.[0];
        return { filename, status, patch };
      });
    },
  };
}
