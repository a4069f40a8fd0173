export { type RepoPlace, repoLocation } from './location.ts';
export {
  git,
  GitError,
  type GitOptions,
  type GitResult,
  launchGitFrom,
  splitNul,
  tryGit,
} from './run.ts';
export { gitProblem } from './version.ts';
export { listWorktrees, type Worktree } from './worktrees.ts';
