import { cpSync, mkdirSync } from 'node:fs';
import { execa } from 'execa';

export const GIT_IDENTITY = {
  GIT_AUTHOR_NAME: 'Owner',
  GIT_AUTHOR_EMAIL: 'owner@example.com',
  GIT_COMMITTER_NAME: 'Owner',
  GIT_COMMITTER_EMAIL: 'owner@example.com',
};

/** With none of the user's config. It signs in only to `github`, a repo's address there. */
function git(args, github = undefined) {
  const basic = Buffer.from(`x-access-token:${process.env.BLOOM_GITHUB_TOKEN}`).toString('base64');
  const signIn = github && {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${github.url}.git.extraHeader`,
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${basic}`,
  };
  const env = { PATH: process.env.PATH, GIT_TERMINAL_PROMPT: '0', ...GIT_IDENTITY, ...signIn };
  return execa('git', args, { env, extendEnv: false });
}

async function commitCodebase(codebase, path) {
  cpSync(codebase, path, { recursive: true });
  await git(['-C', path, 'add', '--all']);
  await git(['-C', path, 'commit', '--allow-empty', '--message', 'Add the codebase']);
}

/** A repo whose one commit holds a codebase, and nothing of any case. */
export async function createRepo(codebase, path) {
  mkdirSync(path, { recursive: true });
  await git(['init', '--initial-branch', 'main', path]);
  await commitCodebase(codebase, path);
  return path;
}

/** Adds a codebase to the default branch of a repo on GitHub, by way of a clone at `path`. */
export async function pushCodebase(codebase, github, path) {
  await git(['clone', '--', `${github.url}.git`, path], github);
  await commitCodebase(codebase, path);
  await git(['-C', path, 'push', 'origin', 'HEAD'], github);
}

/** What was delivered: GitHub's branch where there is one, and not Bloom's copy of it. */
export async function cloneResult({ path, target, github }, into) {
  const branch = target ? ['--branch', target] : [];
  await git(['clone', ...branch, '--', github ? `${github.url}.git` : path, into], github);
  return into;
}
