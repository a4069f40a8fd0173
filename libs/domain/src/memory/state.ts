import type { EventData, MemoryEntry } from '@bloom/contracts';
import { evolveBy } from '../kernel/recorder.ts';

const FINDINGS_KEPT = 300;
const REMOVALS_KEPT = 500;

export type Finding = Omit<EventData<'FindingCounted'>, 'repo' | 'name'>;

export interface RepoMemory {
  /** Its real path or its address. */
  repo: string;
  name: string;
  /** Those that are told when what binds changes. */
  projects: string[];
  /** The oldest first. */
  entries: MemoryEntry[];
  /** How often `entries` has changed. */
  revision: number;
  /** The entries that the owner removed, which a project that says so again must not bring back. */
  removed: string[];
  findings: Finding[];
}

/** What Bloom has learned about each of one owner's repos. */
export interface MemoryState {
  id: string;
  repos: RepoMemory[];
}

export const findMemory = ({ repos }: MemoryState, repo: string) =>
  repos.find((each) => each.repo === repo);

export const binds = (entry: MemoryEntry) =>
  entry.kind !== 'lesson' || entry.status !== 'suggested';

export function findEntry({ repos }: MemoryState, id: string) {
  for (const { repo, entries } of repos) {
    const entry = entries.find((each) => each.id === id);
    if (entry) return { repo, entry };
  }
}

function opened(state: MemoryState, { repo, name = repo }: { repo: string; name?: string }) {
  const known = findMemory(state, repo);
  if (known) return known;
  const fresh = { repo, name, projects: [], entries: [], revision: 0, removed: [], findings: [] };
  state.repos.push(fresh);
  return fresh as RepoMemory;
}

export const evolveMemory = evolveBy<MemoryState>({
  MemoryJoined(data, state) {
    const { projects } = opened(state, data);
    if (!projects.includes(data.project)) projects.push(data.project);
  },
  MemoryLeft({ project }, { repos }) {
    for (const memory of repos) {
      memory.projects = memory.projects.filter((id) => id !== project);
      memory.findings = memory.findings.filter((found) => found.project !== project);
    }
  },
  EntryRemembered({ entry, ...at }, state) {
    const memory = opened(state, at);
    memory.entries = [...memory.entries.filter(({ id }) => id !== entry.id), entry];
    memory.revision++;
  },
  LessonAccepted(data, state) {
    const memory = opened(state, data);
    const lesson = memory.entries.find(({ id }) => id === data.entry);
    if (lesson?.kind === 'lesson') lesson.status = 'stated';
    memory.revision++;
  },
  EntryForgotten({ entry, byOwner, ...at }, state) {
    const memory = opened(state, at);
    memory.entries = memory.entries.filter(({ id }) => id !== entry);
    memory.revision++;
    if (byOwner) memory.removed = [...memory.removed, entry].slice(-REMOVALS_KEPT);
  },
  FindingCounted({ repo, name, ...finding }, state) {
    const memory = opened(state, { repo, name });
    memory.findings = [...memory.findings, finding].slice(-FINDINGS_KEPT);
  },
});
