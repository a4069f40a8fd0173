import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { repoAt } from '../git.ts';
import { may } from './accounts.ts';
import { gitIn } from './bare.ts';
import { addRun } from './checks.ts';
import { announce, setLabels } from './issues.ts';
import { perform } from './operations.ts';
import { noticePush } from './pushes.ts';
import { addRepo, protectedRefs } from './repos.ts';

/** Commits files to a branch of a repo, by a real push that its protection can refuse. */
export function push(world, repo, login, branch, files, { from, message, force = false } = {}) {
  const path = mkdtempSync(join(world.folder, 'checkout-'));
  const { git } = gitIn(path);
  const start = from ?? (repo.branches.has(branch) ? branch : repo.defaultBranch);
  const checkout = repo.branches.size > 0 ? ['--branch', start] : [];
  git(['clone', '--quiet', '--shared', '--template=', ...checkout, repo.bare.path, '.']);
  const sha = repoAt(path).commit(files, message);
  const env = { PROTECTED: protectedRefs(repo) };
  git(['push', '--quiet', 'origin', `${force ? '+' : ''}HEAD:refs/heads/${branch}`], { env });
  noticePush(world, repo, { login });
  return sha;
}

function forkOf(world, repo, login) {
  const name = `${login}/${repo.name}`;
  if (world.repos.has(name.toLowerCase())) return world.repos.get(name.toLowerCase());
  const fork = addRepo(world, name, { branch: repo.defaultBranch, parent: repo });
  fork.bare.git(['fetch', '--quiet', repo.bare.path, 'refs/heads/*:refs/heads/*']);
  fork.branches = fork.bare.branches();
  return fork;
}

/** What a person does on GitHub. Each action takes effect at once, and throws if GitHub refuses. */
export function personIn(world, repo, login) {
  const caller = { login };
  /** Any operation of the stand-in, by its OpenAPI id. */
  const call = (id, parameters, body = undefined) =>
    perform(world, caller, id, { owner: repo.owner, repo: repo.name, ...parameters }, body).body;
  const writer = () => may(caller, repo, 'write');
  const editIssue = (issue_number, fields) => call('issues/update', { issue_number }, fields);

  return {
    login,
    call,
    editIssue,

    /** Gives its number. Labels go on as an issue template's do, whoever the author is. */
    openIssue({ labels = [], ...fields }) {
      const { number } = call('issues/create', {}, fields);
      setLabels({ world, repo, caller }, repo.issues[number - 1], labels);
      return number;
    },
    label: (issue_number, ...labels) => call('issues/add-labels', { issue_number }, { labels }),
    unlabel: (issue_number, name) => call('issues/remove-label', { issue_number, name }),
    comment: (issue_number, body) => call('issues/create-comment', { issue_number }, { body }),
    deleteIssue(number) {
      announce(
        { world, repo, caller },
        Object.assign(repo.issues[number - 1], { deleted: true }),
        'deleted',
      );
    },
    /** An issue or a pull request. */
    close: (number, state_reason = undefined) =>
      editIssue(number, { state: 'closed', state_reason }),

    /** Gives the commit. Without write access, or with `fork`, it goes to the person's fork. */
    push: (branch, files, { fork = !writer(), ...options } = {}) =>
      push(world, fork ? forkOf(world, repo, login) : repo, login, branch, files, options),

    /** Gives its number. */
    openPullRequest: ({ head, fork = !writer(), ...fields }) =>
      call(
        'pulls/create',
        {},
        {
          title: head,
          base: repo.defaultBranch,
          head: fork ? `${login}:${head}` : head,
          ...fields,
        },
      ).number,

    /** `event` is APPROVE, REQUEST_CHANGES or COMMENT; `comments` are `{path, line, body}`. */
    review: (pull_number, event, body = '', comments = []) =>
      call('pulls/create-review', { pull_number }, { event, body, comments }),

    /** Gives the merged commit. */
    merge: (pull_number, merge_method = 'merge') =>
      call('pulls/merge', { pull_number }, { merge_method }).sha,

    /** A check run, still running if it has no `conclusion`. See `addRun` for its output. */
    reportCheck: (sha, name, conclusion = undefined, output = {}) =>
      addRun(world, repo, { name, sha, conclusion, ...output }),
    reportStatus: (sha, context, state, description = null) =>
      call('repos/create-commit-status', { sha }, { context, state, description }),
  };
}
