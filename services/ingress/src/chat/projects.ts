import { literal } from '@bloom/chat';
import { ProjectView, routes } from '@bloom/contracts';
import { bullets, code, hasJoined, paragraphs } from '@bloom/domain';
import { z } from 'zod';
import { roleIn } from '../access/membership.ts';
import { Objection, type Turn, typed } from './turn.ts';

const MOST = 5000;

export const about = ({ id, name }: ProjectView) => ({ id, name });

/** One page of a list, as the sender may see it. */
export async function list<T>(turn: Turn, path: string, item: z.ZodType<T>): Promise<T[]> {
  const { projection, caller, position } = turn;
  const page = z.object({ items: z.array(item) });
  return (await projection.read(caller, `${path}?after=${position}&limit=${MOST}`, page)).items;
}

export const ownProjects = (turn: Turn) => list(turn, routes.listProjects.path, ProjectView);

/** In a group, nothing is said of a project that its owner has not brought there. */
export const projectsHere = async (turn: Turn) =>
  (await ownProjects(turn)).filter(({ id }) => turn.isPrivate || hasJoined(turn.chat, id));

export async function projectById(turn: Turn, id: string): Promise<ProjectView> {
  if (!(await roleIn(turn, turn.account, id))) {
    throw new Objection('You are not a member of that project, or it was deleted.');
  }
  if (!turn.isPrivate && !hasJoined(turn.chat, id)) {
    throw new Objection('That project is no longer in this group.');
  }
  return turn.projection.project(turn.caller, id, turn.position);
}

const plain = (text: string) =>
  text
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ');

/** By id, by name, or by the start of a name. */
export function named(turn: Turn, projects: ProjectView[], words: string): ProjectView {
  const wanted = plain(words.replace(/^["'`“](.*)["'`”]$/, '$1'));
  const exact = projects.filter(({ id, name }) => id === wanted || plain(name) === wanted);
  const found =
    exact.length > 0 ? exact : projects.filter(({ name }) => plain(name).startsWith(wanted));
  const [first, second] = found;
  if (!first) {
    const where = `${typed(turn, 'projects')} lists them.`;
    throw new Objection(`You have no project “${literal(words)}” here. ${where}`);
  }
  if (!second) return first;
  // Names that were not meant stay out of a group.
  const choices = found.map(({ id, name }) => `${code(id)} ${turn.isPrivate ? literal(name) : ''}`);
  throw new Objection(paragraphs('Several projects fit. Give the id:', bullets(choices)));
}

/** The project that is named, or replied to, or active, or the only one. */
export async function projectMeant(turn: Turn, words = ''): Promise<ProjectView> {
  if (words) return named(turn, await projectsHere(turn), words);
  const id = turn.repliedTo?.project ?? turn.chat.active;
  if (id) return projectById(turn, id);
  const [only, another] = await projectsHere(turn);
  if (only && !another) return only;
  const choose = `choose one with ${typed(turn, 'switch PROJECT')}`;
  throw new Objection(
    `No project is active. Start one with ${typed(turn, 'new IDEA')}, or ${choose}.`,
  );
}
