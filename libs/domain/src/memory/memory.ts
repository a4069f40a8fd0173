import {
  aggregates,
  type CommandData,
  entriesOf,
  type Learned,
  MAX_LESSON_CHARACTERS,
  type MemoryEntry,
  token,
} from '@bloom/contracts';
import { deciderOf, evolverOf } from '../kernel/decider.ts';
import { send } from '../kernel/process.ts';
import { type Recorder, refuse, type Verdict } from '../kernel/recorder.ts';
import { code, oneLine, shorten } from '../kernel/wording.ts';
import { areAlike, wordsOf } from './findings.ts';
import { binds, evolveMemory, findEntry, findMemory, type MemoryState } from './state.ts';

/** For each repo. The oldest makes room, but a lesson that the owner stated goes only when they remove it. */
export const MOST_KEPT = { commands: 20, prd: 10, stated: 30, corrected: 20, suggested: 20 };
const MAX_REPOS = 1000;
const FINDINGS_PER_REVIEW = 20;

type Named = Pick<CommandData<'Remember'>, 'repo' | 'name'>;

const groupOf = (entry: Learned) => (entry.kind === 'lesson' ? entry.status : entry.kind);

const entriesIn = (state: MemoryState, repo: string) => findMemory(state, repo)?.entries ?? [];

/** The same whenever one project says the same thing. A project has one PRD, however it is revised. */
function idOf(repo: string, learned: Learned): string {
  const content =
    learned.kind === 'commands'
      ? [learned.subfolder, learned.setup, learned.verify]
      : learned.kind === 'lesson' && learned.text;
  return `m-${token(JSON.stringify([repo, learned.kind, learned.source.project, content]), 8)}`;
}

/** The entry that says what this one does. */
export const findSame = (entries: readonly MemoryEntry[], learned: Learned) =>
  entries.find((entry) => {
    if (entry.kind === 'lesson' && learned.kind === 'lesson')
      return entry.text.toLowerCase() === learned.text.toLowerCase();
    if (entry.kind === 'prd' && learned.kind === 'prd')
      return entry.path === learned.path && entry.text === learned.text;
    if (entry.kind !== 'commands' || learned.kind !== 'commands') return false;
    return (['subfolder', 'setup', 'verify'] as const).every((key) => entry[key] === learned[key]);
  });

function forget(recorder: Recorder<MemoryState>, repo: string, entries: MemoryEntry[]): void {
  for (const { id } of entries)
    recorder.emit('EntryForgotten', { repo, entry: id, byOwner: false });
}

function keep(recorder: Recorder<MemoryState>, { repo, name }: Named, learned: Learned): void {
  const entry = { ...learned, id: idOf(repo, learned), at: recorder.now };
  recorder.emit('EntryRemembered', { repo, name, entry });
  const group = entriesIn(recorder.state, repo).filter((each) => groupOf(each) === groupOf(entry));
  forget(recorder, repo, group.slice(0, -MOST_KEPT[groupOf(entry)]));
}

function remember(recorder: Recorder<MemoryState>, at: Named, learned: Learned): void {
  const { entries = [], removed = [] } = findMemory(recorder.state, at.repo) ?? {};
  if (removed.includes(idOf(at.repo, learned))) return;
  const same = findSame(entries, learned);
  // The owner may say themselves what was only suggested.
  if (same && (binds(same) || groupOf(learned) === 'suggested')) return;
  const replaced = entriesOf(entries, 'commands').filter(
    ({ subfolder }) => learned.kind === 'commands' && subfolder === learned.subfolder,
  );
  forget(recorder, at.repo, same ? [same] : replaced);
  keep(recorder, at, learned);
}

function whyFull(state: MemoryState, repo: string): Verdict {
  const stated = entriesIn(state, repo).filter((entry) => groupOf(entry) === 'stated');
  if (stated.length < MOST_KEPT.stated) return;
  const why = `A repo may have ${MOST_KEPT.stated} lessons of yours, since every agent reads them all.`;
  return refuse('conflict', `${why} \`bloom memory remove\` makes room.`);
}

export const noSuchEntry = (id: string) =>
  refuse('not_found', `Your memory has no entry "${id}". \`bloom memory\` lists those it has.`);

function accept(recorder: Recorder<MemoryState>, id: string): Verdict {
  const found = findEntry(recorder.state, id);
  if (!found) return noSuchEntry(id);
  const { repo, entry } = found;
  if (entry.kind !== 'lesson') return refuse('invalid', `${id} is not a lesson.`);
  if (entry.status === 'stated') return;
  return whyFull(recorder.state, repo) ?? recorder.emit('LessonAccepted', { repo, entry: id });
}

/** What `bloom memory add` keeps. */
export const statedLesson = (text: string): Learned => ({
  kind: 'lesson',
  text: oneLine(text),
  status: 'stated',
  source: { description: 'Added by the owner' },
});

/** A finding recurs when another task's review has found the like. It is suggested once. */
function countFindings(recorder: Recorder<MemoryState>, data: CommandData<'CountFindings'>): void {
  const { findings, ...where } = data;
  const { project, projectName, task } = where;
  for (const finding of findings.slice(0, FINDINGS_PER_REVIEW)) {
    const words = wordsOf(finding);
    const known = findMemory(recorder.state, data.repo)?.findings ?? [];
    const alike = known.filter((earlier) => areAlike(earlier.words, words));
    const isTold = alike.some(
      (earlier) => earlier.recurred || (earlier.project === project && earlier.task === task),
    );
    if (isTold || !areAlike(words, words)) continue;
    const [first] = alike;
    recorder.emit('FindingCounted', { ...where, words, recurred: first !== undefined });
    if (!first) continue;
    const description = `The reviews of ${first.task} in ${first.projectName} and ${task} in ${projectName}`;
    remember(recorder, data, {
      kind: 'lesson',
      text: shorten(oneLine(finding), MAX_LESSON_CHARACTERS),
      status: 'suggested',
      source: { description, project, task },
    });
  }
}

const OWNERS_COMMANDS = ['AddLesson', 'AcceptLesson', 'RemoveMemory'];

export const memory = deciderOf<MemoryState>({
  name: 'A memory',
  initialState: (id) => ({ id, repos: [] }),
  evolve: evolverOf(evolveMemory),

  admit({ id }, { type }, actor) {
    const isOwner = actor.kind === 'person' && aggregates.memory(actor.id) === `memory.${id}`;
    if (OWNERS_COMMANDS.includes(type) ? isOwner : actor.kind === 'service') return;
    return refuse('forbidden', 'Only its owner can change a memory.');
  },

  commands: {
    AddLesson(recorder, { text, ...at }) {
      const { state } = recorder;
      if (!findMemory(state, at.repo) && state.repos.length >= MAX_REPOS)
        return refuse('conflict', `Lessons can be added for at most ${MAX_REPOS} repos.`);
      const same = findSame(entriesIn(state, at.repo), statedLesson(text));
      if (same) return accept(recorder, same.id);
      return whyFull(state, at.repo) ?? keep(recorder, at, statedLesson(text));
    },
    AcceptLesson: (recorder, { entry }) => accept(recorder, entry),
    RemoveMemory(recorder, { entry }) {
      const found = findEntry(recorder.state, entry);
      if (!found) return noSuchEntry(entry);
      recorder.emit('EntryForgotten', { repo: found.repo, entry, byOwner: true });
    },

    JoinMemory: (recorder, data) => recorder.emit('MemoryJoined', data),
    /** What is about the repo stays: its commands, and the lessons that the owner stated. */
    LeaveMemory(recorder, { project }) {
      const isItsOwn = (entry: MemoryEntry) =>
        entry.source.project === project && !['commands', 'stated'].includes(groupOf(entry));
      recorder.emit('MemoryLeft', { project });
      for (const { repo, entries } of recorder.state.repos)
        forget(recorder, repo, entries.filter(isItsOwn));
    },
    ForgetPrd(recorder, { project }) {
      const isIt = ({ kind, source }: MemoryEntry) => kind === 'prd' && source.project === project;
      for (const { repo, entries } of recorder.state.repos)
        forget(recorder, repo, entries.filter(isIt));
    },
    Remember: (recorder, { learned, ...at }) => remember(recorder, at, learned),
    CountFindings: countFindings,
  },

  effects(state, { type, data }) {
    const tell = (repo: string, only?: string) => {
      const { projects = [], revision = 0, entries = [] } = findMemory(state, repo) ?? {};
      const binding = { repo, revision, entries: entries.filter(binds) };
      return (only ? [only] : projects).map((id) =>
        send(aggregates.project(id), 'NoteMemory', binding),
      );
    };
    if (type === 'MemoryJoined') return tell(data.repo, data.project);
    if (type === 'LessonAccepted' || type === 'EntryForgotten') return tell(data.repo);
    if (type !== 'EntryRemembered') return;
    const { entry } = data;
    if (entry.kind !== 'lesson' || binds(entry)) return tell(data.repo);
    const { id, source, text } = entry;
    if (!source.project) return;
    const offer = `${code(`bloom memory accept ${id}`)} makes this a lesson for all work on ${data.name}: ${code(text)} (${source.description}.)`;
    return send(aggregates.project(source.project), 'NoteSuggestion', { text: offer });
  },
});
