import { z } from 'zod';
import { ProjectSettings, Provider, RepoSource } from './settings.ts';

/** No defaults, which would hide what a source leaves unsaid. */
export const givenSettings = Object.fromEntries(
  Object.entries(ProjectSettings.omit({ model: true }).shape).map(([name, field]) => [
    name,
    field instanceof z.ZodDefault ? field.unwrap().optional() : field,
  ]),
);

const GivenSettings = z.object(givenSettings) as z.ZodType<
  Partial<Omit<ProjectSettings, 'model'>>,
  Omit<z.input<typeof ProjectSettings>, 'model'>
>;

/** What one source of settings says: a file, the variables or a request. */
export const Choices = z.object({
  provider: Provider.optional(),
  model: z.string().min(1).optional(),
  settings: GivenSettings.optional(),
});
export type Choices = z.infer<typeof Choices>;

/** The files that a command found where it ran, which may be on another machine than Bloom. */
export const Shell = z.object({
  /** The user's own config.yaml, and the machine's time zone. */
  own: Choices,
  root: z
    .object({
      path: z.string().max(4096),
      choices: Choices,
      /** The root then holds for the repo, in place of the repo's own file. */
      listsRepo: z.boolean(),
    })
    .optional(),
});
export type Shell = z.infer<typeof Shell>;

/** The settings that are merged, and changed, name by name. */
export const TABLES = ['agents', 'prices', 'models'] as const;
export const isTable = (key: string | undefined) => TABLES.some((table) => table === key);

/** Later sources win. */
export function mergeChoices(...sources: (Choices | undefined)[]): Choices {
  const settings: Record<string, unknown> = {};
  for (const [key, value] of sources.flatMap((source) => Object.entries(source?.settings ?? {}))) {
    if (value === undefined) continue;
    settings[key] = isTable(key) ? { ...(settings[key] as object), ...(value as object) } : value;
  }
  return {
    provider: sources.findLast((source) => source?.provider)?.provider,
    model: sources.findLast((source) => source?.model)?.model,
    settings,
  };
}

/** All that can be set on a project. */
export const Configuration = z.object({ settings: ProjectSettings, repos: z.array(RepoSource) });
export type Configuration = z.infer<typeof Configuration>;

/** What a project's files said when they were last read. */
export const Filed = Configuration.extend({
  /** Where the root that held for it lies. Unset: the repo's own file held, if any did. */
  root: z.string().optional(),
});
export type Filed = z.infer<typeof Filed>;

/** One setting's new value. Null unsets it. */
export const SettingChange = z.object({
  /** As in `['maxAgents']`, `['agents', 'aider']` or `['repos', 'shop', 'grants', 'read']`. */
  path: z.array(z.string()).min(1).max(4),
  value: z.unknown(),
});
export type SettingChange = z.infer<typeof SettingChange>;

export const snakeCase = (key: string) => key.replace(/[A-Z]/g, '_$&').toLowerCase();

/** A setting's name as people write it, as in `max_agents` or `repos.shop.merge_style`. */
export const keyOf = (path: readonly string[]) =>
  path.map((part, at) => (at === 1 ? part : snakeCase(part))).join('.');
