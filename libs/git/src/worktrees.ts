import { git } from './run.ts';

export interface Worktree {
  path: string;
  /** Null where HEAD is detached, as it is during a rebase. */
  branch: string | null;
  /** The entry is the bare repo itself. */
  bare: boolean;
  /** Its folder is gone, and nobody has locked it. */
  prunable: boolean;
}

/** The main checkout or the bare repo first, then the linked worktrees. */
export async function listWorktrees(repo: string): Promise<Worktree[]> {
  const listing = await git(repo, ['worktree', 'list', '--porcelain', '-z']);
  return listing
    .split('\0\0')
    .filter((record) => record !== '')
    .map((record) => {
      const fields = record.split('\0');
      const after = (label: string) =>
        fields.find((field) => field.startsWith(label))?.slice(label.length);
      return {
        path: after('worktree ') ?? '',
        branch: after('branch refs/heads/') ?? null,
        bare: fields.includes('bare'),
        prunable: after('prunable') !== undefined,
      };
    });
}
