import type { RouteResponse } from '@bloom/contracts';
import type { ProjectChoice } from '../client/index.ts';
import { until } from '../projects/until.ts';
import { openProject } from '../tasks/open-project.ts';
import { counted, print, table, warn } from '../terminal/index.ts';
import { gitHubNameIn } from './name.ts';

export async function connectGitHub(text: string, options: ProjectChoice & { repo?: string }) {
  const name = gitHubNameIn(text);
  const { client, project, tasks } = await openProject(options);
  const { id } = project;
  // A plan that was imported just now has yet to have its repos opened.
  const named = new Set(tasks?.flatMap(({ spec }) => spec.repo ?? []));
  await until(client, id, async () => {
    const { repos, openQuestions } = await client.call('getProject', { id });
    const expected = project.planFile === null ? 1 : named.size;
    return repos.length >= expected || openQuestions > 0 || undefined;
  });

  const connected = await client.call('connectGitHub', { id, body: { name, repo: options.repo } });
  connected.warnings.forEach(warn);
  const heading = `Connected ${connected.repo} of ${project.name} to ${connected.binding.url}.`;
  print(connected, `${heading}\n\n${table(report(connected))}`);
}

function report({ binding, branch, pollSeconds }: RouteResponse<'connectGitHub'>): string[][] {
  const { login, requiredChecks, requiredApprovals, mergeMethods, mergeQueue, webhook } = binding;
  const polling = `polling every ${counted(pollSeconds, 'second')}`;
  return [
    ['Acting as', `${login}, with write access`],
    [
      'Branch',
      binding.protected
        ? `${branch}, protected: Bloom's documents go by pull request too`
        : `${branch}, not protected`,
    ],
    ['Required checks', requiredChecks.join(', ') || 'none'],
    [
      'Required approvals',
      requiredApprovals === null ? 'unknown' : `${requiredApprovals || 'none'}`,
    ],
    ['Merge methods', mergeQueue ? "GitHub's merge queue" : mergeMethods.join(', ')],
    ...(binding.ownersCommits
      ? [['Commits', 'rules on signatures or addresses apply, so work is pushed as your commit']]
      : []),
    ['Labels', 'bloom, type:* and status:* are there; eng:* come as tasks are assigned'],
    ['Updates', webhook ? `a webhook, and ${polling}` : `${polling}, with no webhook`],
  ];
}
