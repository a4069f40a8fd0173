// A project's copy of what binds in the memory of each of its repos.
import { entriesOf, type MemoryEntry, plainUrl, type RepoCommands } from '@bloom/contracts';
import { evolveBy } from '../../kernel/recorder.ts';
import type { WithPlan } from '../plan/state.ts';
import { findRepo, type ProjectFacts } from '../project/state.ts';

export interface WithMemory extends WithPlan {
  /** `revision` is null until the memory has answered. */
  memories: { repo: string; name: string; revision: number | null; entries: MemoryEntry[] }[];
}

export const copyOf = ({ memories }: WithMemory, repo: string | undefined) =>
  memories.find((each) => each.repo === repo);

export const evolveMemories = evolveBy<WithMemory>({
  MemoryRequested(known, state) {
    if (!copyOf(state, known.repo)) state.memories.push({ ...known, revision: null, entries: [] });
  },
  MemoryRecalled({ repo, revision, added, removed }, state) {
    const copy = copyOf(state, repo);
    if (!copy) return;
    const gone = [...removed, ...added.map(({ id }) => id)];
    copy.revision = revision;
    copy.entries = [...copy.entries.filter(({ id }) => !gone.includes(id)), ...added];
  },
});

/** How the memory knows one of a project's repos, once that is open. A clone's folder is only Bloom's. */
export function rememberedAs(state: ProjectFacts, name: string | undefined) {
  const { source, location } = findRepo(state, name) ?? {};
  if (!source || !location) return;
  const cloned = source.url ?? (source.github && `github.com/${source.github}`);
  const url = location.shared?.url ?? (source.path ? undefined : cloned);
  return { repo: url ? plainUrl(url) : location.path, name: source.name };
}

/** What binds in one repo. A project has its own PRD already, with the corrections that led to it. */
export function memoryOf(state: WithMemory, name: string | undefined): MemoryEntry[] {
  const subfolder = findRepo(state, name)?.source.subfolder;
  return (copyOf(state, rememberedAs(state, name)?.repo)?.entries ?? []).filter((entry) => {
    if (entry.kind === 'commands') return entry.subfolder === subfolder;
    const isStated = entry.kind === 'lesson' && entry.status === 'stated';
    return isStated || entry.source.project !== state.id || entry.source.task !== undefined;
  });
}

/** That of the repo which the Product Owner plans for. */
export const mainMemory = (state: WithMemory) => memoryOf(state, state.repos[0]?.source.name);

/** The commands that last passed there. */
export const rememberedCommands = (state: WithMemory): Partial<RepoCommands> =>
  entriesOf(mainMemory(state), 'commands')[0] ?? {};

/** Nothing is planned or started before the answer, which takes a moment. */
export const memoryWait = ({ memories }: WithMemory) =>
  memories.some(({ revision }) => revision === null)
    ? { wait: "Waiting for the repo's memory." }
    : undefined;
