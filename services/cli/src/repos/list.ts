import { print, table } from '../terminal/index.ts';
import { openRoot, viewRepo, whyMissing } from './listed.ts';

export async function list(): Promise<void> {
  const { root, repos } = openRoot();
  const views = await Promise.all(repos.map((repo) => viewRepo(root, repo)));
  print(views, () => {
    if (views.length === 0) return 'No repos yet. `bloom repo clone`, `add` or `create` lists one.';
    const rows = views.map((view) => [
      view.name,
      view.defaultBranch ?? '-',
      view.worktrees.length,
      view.url ?? view.path,
    ]);
    const missing = views.filter((view) => view.defaultBranch === null);
    return [
      table([['REPO', 'DEFAULT BRANCH', 'WORKTREES', 'SOURCE'], ...rows]),
      ...missing.map((view) => `${view.name}: ${whyMissing(view)}`),
    ].join('\n');
  });
}
