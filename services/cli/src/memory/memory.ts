import { existsSync } from 'node:fs';
import { LessonText, type MemoryView, plainUrl, type WhichMemory } from '@bloom/contracts';
import { describeEntry, paragraphs, sectionsOf } from '@bloom/domain';
import { repoLocation } from '@bloom/git';
import { loadConfig, readEnvironment, resolvePath } from '@bloom/settings';
import { type Client, connect, findProject } from '../client/index.ts';
import { sourcesOf } from '../history/checkout.ts';
import { indent, print, UsageError } from '../terminal/index.ts';

interface Options {
  repo?: string;
  project?: string;
}

/** A checkout is known by its own path or, if only Bloom's clone has been worked on, by its remote. */
async function repoAt(client: Client, folder: string): Promise<string | undefined> {
  const place = await repoLocation(folder);
  if (!place) return;
  const { items } = await client.call('listMemory', { query: {} });
  const sources = [place.path, ...(await sourcesOf({ top: folder }))];
  const known = sources.flatMap((source) =>
    items.filter(({ repo }) => repo === source || repo === plainUrl(source)),
  );
  return known[0]?.repo ?? place.path;
}

async function whichOf(client: Client, { repo, project: named }: Options): Promise<WhichMemory> {
  const cwd = process.cwd();
  const project =
    named === undefined ? undefined : (await findProject(client, { project: named })).id;
  if (repo === undefined) return project ? { project } : { repo: await repoAt(client, cwd) };
  const listed = loadConfig({ cwd, env: readEnvironment() }).repos.find(
    ({ name }) => name === repo,
  );
  const folder = listed?.path ?? resolvePath(cwd, repo);
  return { project, repo: (existsSync(folder) && (await repoAt(client, folder))) || repo };
}

function describe({ repo, name, entries }: MemoryView): string {
  const sections = sectionsOf(entries).map(([heading, listed]) => {
    const lines = listed.map((entry) => {
      const source = `${entry.source.description}, ${entry.at.slice(0, 10)}`;
      return `${entry.id}  ${describeEntry(entry)}\n${' '.repeat(entry.id.length)}  ${source}`;
    });
    return `${heading}\n${indent(lines.join('\n'))}`;
  });
  return paragraphs(`${name} (${repo})`, ...(sections.length > 0 ? sections : [NOTHING]));
}

const NOTHING = 'Bloom has learned nothing yet. `bloom memory add "<text>"` adds a lesson.';

export async function list(options: Options): Promise<void> {
  const client = await connect();
  const { items } = await client.call('listMemory', { query: await whichOf(client, options) });
  print(items, () => paragraphs(...items.map(describe)) || NOTHING);
}

export async function add(typed: string, options: Options): Promise<void> {
  const { data: text, error } = LessonText.safeParse(typed);
  if (error) throw new UsageError(`${error.issues[0]?.message}.`);
  const client = await connect();
  const body = { ...(await whichOf(client, options)), text };
  const { repo, entry } = await client.call('addLesson', { body });
  print({ ...entry, repo }, `Remembered as ${entry.id}, for all later work on ${repo}.`);
}

export async function accept(id: string): Promise<void> {
  const { repo, entry } = await (await connect()).call('acceptLesson', { entry: id });
  print({ ...entry, repo }, `Accepted, for all later work on ${repo}: ${describeEntry(entry)}`);
}

export async function remove(id: string): Promise<void> {
  const { repo, entry } = await (await connect()).call('removeMemory', { entry: id });
  print({ ...entry, repo }, `Removed from the memory of ${repo}: ${describeEntry(entry)}`);
}
