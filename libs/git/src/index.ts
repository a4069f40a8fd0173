export { type RepoPlace, repoLocation } from './location.ts';
export {
  authorName,
  BLOOM_EMAIL,
  draftMessage,
  oneLine,
  withoutTrailers,
  withTrailers,
} from './message.ts';
export { git, GitError, type GitOptions, type GitResult, splitNul, tryGit } from './run.ts';
export { GitPipe } from './pipe.ts';
export { conventional, conventionOf } from './subjects.ts';
export { gitProblem } from './version.ts';
export { listWorktrees, type Worktree } from './worktrees.ts';
