// What the story's sentences are made of.
import type { Actor, Event, EventData, EventType, Mention, StoryEntry } from '@bloom/contracts';
import { oneLine } from '../../kernel/wording.ts';
import { findProof } from '../../processes/acceptance/state.ts';
import { findMilestone } from '../../records/plan/state.ts';
import { roleOf } from '../../records/project/members.ts';
import { findTask } from '../../work/tasks/state.ts';
import { findWorkspace } from '../../work/workspaces/state.ts';
import type { ProjectState } from '../state.ts';

export type Words = string | Mention | Words[];

export interface Told extends Pick<StoryEntry, 'tone'> {
  sentence: Words;
  reason?: string | false | null;
}

export const say = (texts: TemplateStringsArray, ...names: Words[]): Words =>
  texts.map((text, index) => [text, names[index] ?? '']);

const told =
  (tone: Told['tone']) =>
  (sentence: Words, reason?: Told['reason']): Told => ({ tone, sentence, reason });
export const plain = told('plain');
export const good = told('good');
export const warning = told('warning');
export const bad = told('bad');

const MOST_LISTED = 8;

/** As in "a, b and c", or "a, b and 40 more". */
export function list(all: readonly Words[]): Words {
  const rest = all.length - MOST_LISTED;
  const shown = rest > 1 ? [...all.slice(0, MOST_LISTED), `${rest} more`] : all;
  return shown.map((each, at) => [at === 0 ? '' : at < shown.length - 1 ? ', ' : ' and ', each]);
}

/** Bloom's own messages also say what to type, which is of no use once the moment has passed. */
export const withoutInstructions = (text: string) =>
  text
    .split(/(?<=[.!?] |\n)/)
    .filter((sentence) => !/`bloom [a-z]|^Answer "/.test(sentence))
    .join('');

const AGENTS = new Map([
  ['claude-code', 'Claude Code'],
  ['codex', 'Codex'],
  ['simulator', 'The simulated engineer'],
  ['external', 'An outside agent'],
]);

/** The project around one event, and the names that things had then. */
export class Scene {
  constructor(
    readonly before: ProjectState,
    readonly after: ProjectState,
    readonly actor: Actor,
    /** The events that the same command caused before this one. */
    readonly earlier: readonly Event[],
  ) {}

  follows = (...types: EventType[]) => this.earlier.some(({ type }) => types.includes(type));

  /** Whoever sent the command. */
  get who(): Words {
    const { kind, id } = this.actor;
    return kind === 'person' ? this.person(id) : kind === 'agent' ? this.agent(id) : 'Bloom';
  }

  /** Any name but a member's is a login on GitHub. */
  person(id: string): Words {
    const role = roleOf(this.after, id) ?? roleOf(this.before, id);
    return role ? { kind: 'person', id, text: role === 'owner' ? 'the owner' : `a ${role}` } : id;
  }

  /** For the start of a sentence. */
  agent = (name: string | null | undefined) => (name ? (AGENTS.get(name) ?? name) : 'A person');

  task(id: string): Mention {
    return { kind: 'task', id, text: oneLine(findTask(this.after, id)?.spec.title ?? id) };
  }

  workspace(id: string): Mention {
    return { kind: 'workspace', id, text: findWorkspace(this.after, id)?.name ?? 'a workspace' };
  }

  requirement(key: string): Words {
    const { earlier, requirement } = findProof(this.after.acceptance, key) ?? {};
    if (earlier && requirement) return `${requirement.id} of “${earlier.projectName}”`;
    return { kind: 'requirement', id: key, text: key };
  }

  milestone = (id: string) => `“${oneLine(findMilestone(this.after.plan, id)?.title ?? id)}”`;

  commit(id: string, repo: string | undefined): Mention {
    return { kind: 'commit', id, repo, text: id.slice(0, 8) };
  }

  link(noun: string, { number, url }: { number: number; url: string }): Mention {
    return { kind: 'url', id: url, text: `${noun} #${number}` };
  }
}

/** How each type of event is told. One that is not here, or gives nothing, is only machinery. */
export type Tellers = {
  [T in EventType]?: (data: EventData<T>, scene: Scene) => Told | false | undefined;
};
