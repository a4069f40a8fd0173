import { slug, token } from '@bloom/contracts';

const part = (name: string) => `${slug(name)}-${token(name, 8)}`;

const gitHub = (name: string) => `refs/bloom/github/${part(name.toLowerCase())}`;

/** The refs that Bloom keeps in a repo. They hold objects against gc, and are never pushed. */
export const ownRefs = {
  /** What a workspace borrows. */
  workspaceBase: (id: string) => `refs/bloom/bases/${part(id)}`,
  /** A blob: the workspace as it was cut. */
  workspaceRecord: (id: string) => `refs/bloom/workspaces/${part(id)}`,
  workspaceRecords: 'refs/bloom/workspaces',
  allImported: 'refs/bloom/imported',
  allGitHub: 'refs/bloom/github',
  allCandidates: 'refs/bloom/candidates',
  allPushedByOthers: 'refs/bloom/pushed',
  /** The newest work imported for a branch, whether or not the branch could show it. */
  imported: (branch: string) => `refs/bloom/imported/${part(branch)}`,
  allSeen: 'refs/bloom/seen',
  seenFor: (branch: string) => `refs/bloom/seen/${part(branch)}`,
  /** All of its target that a branch may hold. See rewrites.ts. */
  seenOfTarget: ({ branch, target }: { branch: string; target: string }) =>
    `refs/bloom/seen/${part(branch)}/${part(target)}`,
  allSaved: 'refs/bloom/saved',
  /** The files of a person's workspace, as its last turn left them. See snapshots.ts. */
  saved: (branch: string) => `refs/bloom/saved/${part(branch)}`,
  /** Commits that would otherwise have been lost. Only a person removes these. */
  kept: (branch: string, commit: string) =>
    `refs/bloom/kept/${slug(branch)}/${commit.slice(0, 12)}`,
  /** The merge being verified. A target has one at a time. */
  candidate: (target: string) => `refs/bloom/candidates/${part(target)}`,
  allSquashed: 'refs/bloom/squashed',
  /** A squash as the merge that it stands for. See squashes.ts. */
  squashed: (commit: string) => `refs/bloom/squashed/${commit}`,
  /** All that was fetched from the repo on GitHub with this name. */
  gitHub,
  gitHubBranch: (name: string, branch: string) => `${gitHub(name)}/heads/${branch}`,
  /** It outlives the merge, as a squash or a rebase leaves these commits on no branch. */
  gitHubPull: (name: string, number: number) => `${gitHub(name)}/pulls/${number}`,
  /** The newest commit that someone other than Bloom pushed to a task's branch on GitHub. */
  pushedByOthers: (branch: string) => `refs/bloom/pushed/${part(branch)}`,
};
