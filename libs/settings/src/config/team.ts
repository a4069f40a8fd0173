import {
  Collaborator,
  EXTERNAL,
  GITHUB_LOGIN,
  programOf,
  type ProjectSettings,
  type Specialist,
  SpecialistRole,
  Surface,
} from '@bloom/contracts';
import { z } from 'zod';

const { role: Role } = Collaborator.shape;

/** Entries separated by commas, or a list of them. `read` gives an entry, or what is wrong with it. */
function roster<T extends object>(
  form: string,
  read: (parts: string[]) => T | string,
  identity: (entry: T) => string,
) {
  const texts = z.union([z.string(), z.array(z.string())], {
    error: `Write each entry as ${form}, with no space after a colon`,
  });
  return texts.transform((given, context) => {
    const entries = new Map<string, T>();
    for (const text of [given].flat().flatMap((line) => line.split(/[,\n]/))) {
      if (text.trim() === '') continue;
      const entry = read(text.split(':').map((part) => part.trim().replace(/^@/, '')));
      const refuse = (why: string) => context.addIssue(`${JSON.stringify(text.trim())} ${why}`);
      if (typeof entry === 'string') refuse(`${entry}. Write ${form}, with commas between entries`);
      else if (entries.has(identity(entry))) refuse('repeats an earlier entry. Remove one');
      else entries.set(identity(entry), entry);
    }
    return [...entries.values()];
  });
}

const needsRole = (roles: string[]) => `needs one of the roles ${roles.join(', ')}`;

export const Collaborators = roster(
  'name:role[:capacity]',
  ([name = '', written = '', capacity = '1', ...more]): Collaborator | string => {
    const { data: role } = Role.safeParse(written.toLowerCase());
    if (more.length > 0) return 'has too many parts';
    if (name === '' || name.length > 200) return "needs an agent's name or a GitHub login";
    if (!role) return needsRole(Role.options);
    if (!/^[1-9]\d{0,3}$/.test(capacity)) return 'needs a capacity from 1 to 9999';
    return { name, role, capacity: Number(capacity) };
  },
  ({ name, role }) => `${name.toLowerCase()}:${role}`,
).refine((team) => team.length <= 100, 'List at most 100 collaborators');

export const Specialists = roster(
  'role[:github-login]',
  ([written = '', login, ...more]): Specialist | string => {
    const { data: role } = SpecialistRole.safeParse(written.toLowerCase());
    if (more.length > 0) return 'has too many parts';
    if (!role) return needsRole(SpecialistRole.options);
    if (login === undefined) return { role };
    return GITHUB_LOGIN.test(login) ? { role, login } : 'has no GitHub login after its colon';
  },
  ({ role }) => role,
);

export const Kinds = roster(
  'a kind of task, such as design',
  (parts) => ({
    kind: parts
      .join(':')
      .toLowerCase()
      .replace(/^type:/, ''),
  }),
  ({ kind }) => kind,
).transform((entries) => entries.map(({ kind }) => kind));

export const Surfaces = roster(
  Surface.options.join(' or '),
  (parts) => {
    const { data: surface } = Surface.safeParse(parts.join(':').toLowerCase());
    return surface ? { surface } : 'is no design surface';
  },
  ({ surface }) => surface,
).transform((entries) => entries.map(({ surface }) => surface));

/** What is wrong with the collaborators, which shows only once the agents are known. */
export function teamFaults(settings: ProjectSettings): string[] {
  return settings.collaborators.flatMap(({ name, role }) => {
    if (programOf(settings, name)) {
      return role === 'reviewer' ? `${name} is an agent, and only a person can be a reviewer.` : [];
    }
    if (name === EXTERNAL) return `"${EXTERNAL}" is no one. Make it the default_agent instead.`;
    return GITHUB_LOGIN.test(name) ? [] : `"${name}" is neither an agent nor a GitHub login.`;
  });
}
