import { isTable, type ProjectView, snakeCase } from '@bloom/contracts';
import { changesBetween, describeChange } from '@bloom/domain';
import { type Client, connect, findProject, type ProjectChoice } from '../client/index.ts';
import { syncPlanFile } from '../plans/sync.ts';
import { asWritten, flatten } from '../root/as-written.ts';
import { indent, print, table, warn } from '../terminal/index.ts';

type Entry = [key: string, value: unknown];

interface Outcome {
  changed: string[];
  kept: string[];
  warnings: string[];
}

export async function show(name: string): Promise<void> {
  const client = await connect();
  const { id, repos: opened } = await findProject(client, { project: name });
  const { settings: all, repos } = await client.call('getSettings', { id });
  const { model, autoApprove: _, ...plain } = all;
  const entries = [
    ...Object.entries({ ...model, ...plain }).flatMap(([key, value]): Entry[] =>
      isTable(key)
        ? Object.entries(value).map(([name, inner]) => [`${key}.${name}`, inner])
        : [[snakeCase(key), value]],
    ),
    ...repos.map((repo): Entry => {
      // The project's view also has the commands that it took from its plan.
      const { setup, verify } = opened.find(({ name }) => name === repo.name) ?? {};
      return [
        `repos.${repo.name}`,
        { ...repo, ...(setup && { setup }), ...(verify && { verify }) },
      ];
    }),
  ].map(([key, value]) => [key, asWritten(value)] as const);
  print({ project: id, settings: Object.fromEntries(entries) }, () =>
    table([['SETTING', 'VALUE'], ...entries.flatMap(([key, value]) => flatten(key, value))]),
  );
}

export async function set(setting: { key: string; value: string }, choice: ProjectChoice) {
  const client = await connect();
  const project = await findProject(client, choice);
  const body = { ...setting, folder: client.remote ? undefined : process.cwd() };
  const outcome = await client.call('setSetting', { id: project.id, body });
  report(project, outcome, []);
}

export async function apply(choice: ProjectChoice): Promise<void> {
  const client = await connect();
  const project = await findProject(client, choice);
  const outcome = project.planFile
    ? await applyToPlan(client, project, project.planFile)
    : await client.call('applySettings', { id: project.id });
  report(project, outcome, outcome.kept);
}

/** A plan file's root is read where the file is, and the variables that its run began with stand. */
async function applyToPlan(
  client: Client,
  { id }: ProjectView,
  planFile: string,
): Promise<Outcome> {
  const before = await client.call('getSettings', { id });
  await syncPlanFile(client, planFile, { renew: true });
  const after = await client.call('getSettings', { id });
  return {
    changed: changesBetween(before, after).map(describeChange),
    kept: changesBetween(after.filed, after).map(describeChange),
    warnings: [],
  };
}

function report({ id, name }: ProjectView, { changed, kept, warnings }: Outcome, shown: string[]) {
  warnings.forEach(warn);
  const lines = [
    changed.length > 0
      ? `${name} now has:\n${indent(changed.join('\n'))}`
      : `No setting of ${name} changed.`,
    ...(shown.length > 0
      ? [
          `These were set in another way, and stand until the files change them:\n${indent(shown.join('\n'))}`,
        ]
      : []),
  ];
  print({ project: id, changed, kept, warnings }, lines.join('\n'));
}
