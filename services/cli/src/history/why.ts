import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import type { WhyView } from '@bloom/contracts';
import { tryGit } from '@bloom/git';
import {
  type Client,
  connect,
  findProject,
  type ProjectChoice,
  SeveralProjectsError,
} from '../client/index.ts';
import { print, UsageError } from '../terminal/index.ts';
import { checkoutOf } from './checkout.ts';
import { describeWhy } from './describe-why.ts';
import { isFile, readPlace } from './place.ts';
import { trace } from './tracing.ts';
import { whyTask } from './why-task.ts';

interface Options extends ProjectChoice {
  task?: string;
  repo?: string;
}

export async function why(place: string | undefined, { task, ...options }: Options): Promise<void> {
  if (task !== undefined && place === undefined) return whyTask(task, options);
  if (task !== undefined || !place) {
    throw new UsageError(
      'Ask about a place or a task: `bloom why src/export.ts:42`, or `bloom why --task <task>`.',
    );
  }
  const view = await explainPlace(await connect(), place, options);
  print(view, () => describeWhy(view));
}

/** A file here is read as it lies. Any other path is one in the project's repo, from its top. */
export async function explainPlace(
  client: Client,
  place: string,
  { repo, ...choice }: Options = {},
): Promise<WhyView> {
  const { file, line } = readPlace(place);
  if (existsSync(file) && statSync(file).isDirectory()) {
    throw new UsageError(`${file} is a folder. Ask about a file in it.`);
  }
  const isNamed = (choice.project ?? choice.file) !== undefined;
  const named = isNamed ? await findProject(client, choice) : undefined;
  const { stdout: top } = await tryGit(process.cwd(), ['rev-parse', '--show-toplevel']);
  const found =
    repo === undefined ? [file, ...(top ? [join(top, file)] : [])].find(isFile) : undefined;
  const here = found === undefined ? null : await checkoutOf(found);
  if (here) return trace(client, here, line, named?.id);

  if (isAbsolute(file) || (!named && repo === undefined && (found ?? top))) {
    throw new UsageError(found ? `${file} is in no git checkout.` : `There is no file ${file}.`);
  }
  const project =
    named ??
    (await findProject(client).catch((error: unknown) => {
      if (repo !== undefined || !(error instanceof SeveralProjectsError)) throw error;
      throw new UsageError(`There is no file ${file} here. To look in a project, add --project.`);
    }));
  return client.call('why', {
    query: { project: project.id, repo, path: posix.normalize(file), line },
  });
}
