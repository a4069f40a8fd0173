import { literal } from '@bloom/chat';
import type { ProjectView } from '@bloom/contracts';
import { bullets, code, hasJoined, paragraphs } from '@bloom/domain';
import { roleIn } from '../access/membership.ts';
import { all, read } from '../reads.ts';
import { Objection, type ChatContext, typed } from './context.ts';

export const about = ({ id, name }: ProjectView) => ({ id, name });

export const ownProjects = (context: ChatContext) => all(context, 'listProjects');

/** In a group, nothing is said of a project that its owner has not brought there. */
export const projectsHere = async (context: ChatContext) =>
  (await ownProjects(context)).filter(({ id }) => context.isPrivate || hasJoined(context.chat, id));

export async function projectById(context: ChatContext, id: string): Promise<ProjectView> {
  if (!(await roleIn(context, context.account, id))) {
    throw new Objection('You are not a member of that project, or it was deleted.');
  }
  if (!context.isPrivate && !hasJoined(context.chat, id)) {
    throw new Objection('That project is no longer in this group.');
  }
  return read(context, 'getProject', { id });
}

const plain = (text: string) =>
  text
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ');

/** By id, by name, or by the start of a name. */
export function named(context: ChatContext, projects: ProjectView[], words: string): ProjectView {
  const wanted = plain(words.replace(/^["'`“](.*)["'`”]$/, '$1'));
  const exact = projects.filter(({ id, name }) => id === wanted || plain(name) === wanted);
  const found =
    exact.length > 0 ? exact : projects.filter(({ name }) => plain(name).startsWith(wanted));
  const [first, second] = found;
  if (!first) {
    const where = `${typed(context, 'projects')} lists them.`;
    throw new Objection(`You have no project “${literal(words)}” here. ${where}`);
  }
  if (!second) return first;
  // Names that were not meant stay out of a group.
  const choices = found.map(
    ({ id, name }) => `${code(id)} ${context.isPrivate ? literal(name) : ''}`,
  );
  throw new Objection(paragraphs('Several projects fit. Give the id:', bullets(choices)));
}

/** The project that is named, or replied to, or active, or the only one. */
export async function projectMeant(context: ChatContext, words = ''): Promise<ProjectView> {
  if (words) return named(context, await projectsHere(context), words);
  const id = context.repliedTo?.project ?? context.chat.active;
  if (id) return projectById(context, id);
  const [only, another] = await projectsHere(context);
  if (only && !another) return only;
  const choose = `choose one with ${typed(context, 'switch PROJECT')}`;
  throw new Objection(
    `No project is active. Start one with ${typed(context, 'new IDEA')}, or ${choose}.`,
  );
}
