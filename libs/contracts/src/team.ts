import { z } from 'zod';

/** The kinds of task that each role does. An engineer does all the rest, and a reviewer none. */
export const KINDS_OF_ROLE = {
  engineer: [],
  designer: ['design', 'ux'],
  reviewer: [],
} satisfies Record<string, string[]>;

export type TeamRole = keyof typeof KINDS_OF_ROLE;
export const TeamRole = z.enum(Object.keys(KINDS_OF_ROLE) as [TeamRole, ...TeamRole[]]);

export const roleOfKind = (kind: string): TeamRole =>
  TeamRole.options.find((role) => KINDS_OF_ROLE[role].some((each) => each === kind)) ?? 'engineer';

/** An agent, by its name in the settings; any other name is a person's GitHub login. */
export const Collaborator = z.object({
  name: z.string().min(1).max(200),
  role: TeamRole,
  /** Tasks at once. */
  capacity: z.int().positive().default(1),
});
export type Collaborator = z.infer<typeof Collaborator>;

export const SpecialistRole = z.enum(['architecture', 'security', 'qa']);
export type SpecialistRole = z.infer<typeof SpecialistRole>;

export const GITHUB_LOGIN = /^[a-z\d][\w-]{0,38}(\[bot\])?$/i;

/** A model or, with a `login`, a person. */
export const Specialist = z.object({ role: SpecialistRole, login: z.string().optional() });
export type Specialist = z.infer<typeof Specialist>;

export const Finding = z.object({
  text: z.string(),
  path: z.string().optional(),
  /** In the file as the work has it. */
  line: z.int().positive().optional(),
});
export type Finding = z.infer<typeof Finding>;

export const Opinion = z.object({ summary: z.string(), findings: z.array(Finding) });
export type Opinion = z.infer<typeof Opinion>;

/** One specialist's result. `asked` is a person who has been asked for a review. */
export const SpecialistResult = z.object({
  ...Specialist.shape,
  status: z.enum(['pending', 'asked', 'reviewed', 'failed']),
  ...Opinion.shape,
});
export type SpecialistResult = z.infer<typeof SpecialistResult>;
