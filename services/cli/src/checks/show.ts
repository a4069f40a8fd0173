import { type BlobRef, type CheckRun, type CheckView, slug, splitOutput } from '@bloom/contracts';
import { paragraphs } from '@bloom/domain';
import { resolvePath } from '@bloom/settings';
import { type Client, connect, findProject, type ProjectChoice } from '../client/index.ts';
import { CliError, counted, indent, oneLine, print, safe } from '../terminal/index.ts';
import { type NewFile, writeFiles } from './folder.ts';

/** Marked at each line, so that nothing in it passes for Bloom's own words. */
export const quoted = (text: string) =>
  safe(text).trim() === '' ? '(no output)' : safe(text).trimEnd().replace(/^/gm, '│ ');

export function describeOutput(run: CheckRun): string {
  const { printed, added } = splitOutput(run);
  return [quoted(printed), oneLine(added)].filter(Boolean).join('\n');
}

export const readStored = (client: Client, id: string, { name }: BlobRef) =>
  client.download('getCheckFile', { id, hash: name.slice(name.lastIndexOf('/') + 1) });

function describeRun(when: string, run: CheckRun | null): string {
  if (!run) return `${when}: not run`;
  const kept = run.files.map(
    ({ name, content }) => `Kept: ${oneLine(name)} (${counted(content.size, 'byte')})`,
  );
  const heading = `${when} (${run.commit.slice(0, 8)}): ${run.outcome}`;
  return [heading, describeOutput(run), ...kept].join('\n');
}

function describeCheck(check: CheckView & { text: string }): string {
  const by = `By ${check.byOwner ? 'the owner' : `the tester, ${oneLine(check.by)}`}`;
  const body = paragraphs(
    `${by}${check.stays ? ', for behaviour that must not change' : ''}:\n${quoted(check.text)}`,
    describeRun('Before the project', check.before),
    describeRun('Last run', check.now),
  );
  return `${oneLine(`${check.name} ${check.explanation}`)}\n${indent(body)}`;
}

async function evidenceOf(client: Client, id: string, under: string, checks: CheckView[]) {
  const files: NewFile[] = [];
  for (const check of checks) {
    for (const when of ['before', 'now'] as const) {
      for (const { name, content } of check[when]?.files ?? []) {
        const path = `${under}/${check.name}/${when}/${oneLine(name)}`;
        files.push({ path, bytes: await readStored(client, id, content) });
      }
    }
  }
  return files;
}

export async function show(
  named: string,
  { save, ...choice }: ProjectChoice & { save?: string },
): Promise<void> {
  const client = await connect();
  const { id, name } = await findProject(client, choice);
  const { requirements: own, earlier } = await client.call('getReport', { id });
  const requirements = [
    ...own.map((each) => ({ ...each, project: id })),
    ...earlier.failed.map((each) => ({ ...each, id: `${each.project}/${each.id}` })),
  ];
  const found = requirements.find((each) => each.id.toUpperCase() === named.trim().toUpperCase());
  if (!found) {
    const known = requirements.map((each) => each.id).join(', ');
    const has = known ? `It has ${known}.` : 'It has no approved PRD.';
    throw new CliError(`${name} has no requirement "${named}". ${has}`);
  }
  const checks = await Promise.all(
    found.checks.map(async (check) => ({
      ...check,
      text: (await readStored(client, found.project, check.content)).toString(),
    })),
  );
  const saved =
    save === undefined
      ? []
      : writeFiles(
          resolvePath(process.cwd(), save),
          await evidenceOf(client, id, slug(found.id).toUpperCase(), checks),
        );

  const hasEvidence = checks.some(({ before, now }) => before?.files.length || now?.files.length);
  print({ ...found, checks, saved }, () =>
    paragraphs(
      `${found.id} ${found.status}: ${oneLine(found.text)}`,
      found.note && oneLine(found.note),
      ...checks.map(describeCheck),
      checks.length === 0 && 'It has no checks.',
      saved.map((path) => `Saved ${path}`).join('\n'),
      save === undefined && hasEvidence && '--save <folder> saves the files that were kept.',
      save !== undefined && !hasEvidence && 'Its runs kept no files, so none was saved.',
    ),
  );
}
