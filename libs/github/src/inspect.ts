import type { Api } from './api.ts';
import { branchRules } from './branch-rules.ts';
import { Repo } from './replies.ts';
import { tokenProblems } from './token.ts';
import type { GitAccess, RepoReport } from './types.ts';

const APP_NEEDS = {
  contents: 'write',
  issues: 'write',
  pull_requests: 'write',
  checks: 'read',
  statuses: 'read',
};

export async function inspect(api: Api, branch?: string): Promise<RepoReport> {
  const repo = await api.get('', Repo);
  const { login, grants } = await api.identity();
  const rules = await branchRules(api, branch ?? repo.default_branch);
  const name = repo.full_name;

  const problems = [];
  if (repo.archived) problems.push(`${name} is archived. Unarchive it in its settings.`);
  if (!repo.has_issues)
    problems.push(`${name} has issues turned off. Turn them on in its settings.`);
  if (!rules.head) problems.push(`${name} has no branch ${rules.branch}. Push a commit to it.`);
  if (rules.mergeMethods.length === 0) {
    problems.push(`The rules of ${rules.branch} leave no merge method. Allow squash merging.`);
  }
  if (grants) {
    for (const [scope, level] of Object.entries(APP_NEEDS)) {
      if (grants[scope] === level || grants[scope] === 'write') continue;
      problems.push(`The App cannot ${level} ${scope}. Grant that in its permissions.`);
    }
  } else if (!repo.permissions?.push) {
    problems.push(`${login} cannot write to ${name}. Give that account write access.`);
  } else if (problems.length === 0 && rules.head) {
    problems.push(...(await tokenProblems(api, rules.branch, rules.head)));
  }

  return {
    name,
    url: repo.html_url,
    cloneUrl: repo.clone_url,
    defaultBranch: repo.default_branch,
    login,
    canManageWebhooks: grants ? grants.repository_hooks === 'write' : !!repo.permissions?.admin,
    problems,
    rules,
  };
}

export async function gitAccess(api: Api): Promise<GitAccess> {
  // Reading first renews a token that GitHub no longer takes.
  const { clone_url: url } = await api.get('', Repo);
  const { token } = await api.identity();
  const basic = Buffer.from(`x-access-token:${token}`).toString('base64');
  return {
    url,
    config: {
      [`http.${url}.extraHeader`]: `Authorization: Basic ${basic}`,
      // The header would follow a redirect, and a helper would offer the owner's own credential.
      'http.followRedirects': 'false',
      'credential.helper': '',
    },
  };
}
