import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ReportView, slug } from '@bloom/contracts';
import { resolvePath } from '@bloom/settings';
import { z } from 'zod';
import { connect, type ProjectChoice } from '../client/index.ts';
import { browserModule } from '../running/services.ts';
import { CliError, counted, oneLine, print } from '../terminal/index.ts';
import { hashOf, type NewFile, writeFiles, type Written } from './folder.ts';
import { findReports, hasChecks } from './projects.ts';
import { runScript } from './run-script.ts';
import { readStored } from './show.ts';

/** Lists what the last export wrote, so that the next can replace it and nothing else. */
const RECORD = '.bloom-export.json';
const ExportRecord = z.object({ files: z.record(z.string(), z.string()) });

function readRecord(folder: string): Written {
  const file = join(folder, RECORD);
  try {
    return existsSync(file) ? ExportRecord.parse(JSON.parse(readFileSync(file, 'utf8'))).files : {};
  } catch (cause) {
    const message = `${file} is not as Bloom wrote it. Restore it, or choose another folder.`;
    throw new CliError(message, undefined, { cause });
  }
}

const folderOf = ({ name, project }: ReportView) => `${slug(name)}-${slug(project)}`;

const listChecks = (report: ReportView) =>
  report.requirements.flatMap(({ id, checks }) =>
    checks.map((check) => ({
      ...check,
      project: report.project,
      requirement: id,
      path: `${folderOf(report)}/${slug(id).toUpperCase()}/${check.name}`,
    })),
  );

export async function exportChecks(given: string, { project }: ProjectChoice): Promise<void> {
  const folder = resolvePath(process.cwd(), given);
  const client = await connect();
  const { reports, ifNone } = await findReports(client, project);
  const all = reports.flatMap(listChecks);
  const checks = all.filter(({ standing }) => standing);
  // A script with no check to run would pass whatever the code did.
  if (all.length === 0) throw new CliError(`${ifNone} Nothing was written.`);
  if (checks.length === 0)
    throw new CliError('No check has yet shown its requirement to be met, so nothing was written.');

  const files: NewFile[] = [
    {
      path: 'run.sh',
      bytes: Buffer.from(runScript(checks.map(({ path }) => path))),
      isExecutable: true,
    },
    { path: 'browser.mjs', bytes: readFileSync(await browserModule()) },
    // Otherwise the repo's own package.json would decide how Node reads a check.
    ...reports.filter(hasChecks).map((report) => ({
      path: `${folderOf(report)}/package.json`,
      bytes: Buffer.from('{ "private": true }\n'),
    })),
  ];
  for (const { project: id, path, content } of checks)
    files.push({ path, bytes: await readStored(client, id, content), isExecutable: true });

  const before = readRecord(folder);
  const hashes = Object.fromEntries(files.map(({ path, bytes }) => [path, hashOf(bytes)]));
  const record = Buffer.from(`${JSON.stringify({ files: hashes }, null, 2)}\n`);
  if (existsSync(join(folder, RECORD))) before[RECORD] = hashOf(readFileSync(join(folder, RECORD)));
  writeFiles(folder, [...files, { path: RECORD, bytes: record }], before);

  const named = ({ project, requirement, name }: (typeof all)[number]) => ({
    project,
    requirement,
    name,
  });
  const leftOut = all.filter(({ standing }) => !standing);
  const script = join(folder, 'run.sh');
  print(
    {
      folder,
      script,
      checks: checks.map((check) => ({ ...named(check), path: check.path })),
      leftOut: leftOut.map((check) => ({ ...named(check), why: check.explanation })),
    },
    [
      `Wrote ${counted(checks.length, 'check')} to ${folder}.`,
      ...leftOut.map(({ path, explanation }) => oneLine(`Left out: ${path}, which ${explanation}`)),
      `In CI, run ${script} inside the repo, after its setup.`,
    ].join('\n'),
  );
}
