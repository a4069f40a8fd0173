import { remotesIn } from './config.ts';
import type { Repository } from './repository.ts';

/** The one remote that Bloom may use: the configured one, the only one, or `origin`. */
export function remoteOf(repository: Repository, configured?: string): string | null {
  const remotes = remotesIn(repository.config);
  const [first] = remotes;
  const name = configured ?? (remotes.size === 1 ? first : 'origin');
  return name !== undefined && remotes.has(name) ? name : null;
}

/** Why `remoteOf` found none, and what to do. */
export function describeMissingRemote(repository: Repository, configured?: string): string {
  const remotes = [...remotesIn(repository.config)].join(', ');
  const { path } = repository;
  if (remotes === '') return `${path} has no remote. Add one with \`git remote add\`.`;
  const problem = `${path} has no remote named ${configured ?? 'origin'}.`;
  return `${problem} Set the repo's \`remote\` in bloom.config.yaml to one of: ${remotes}.`;
}
