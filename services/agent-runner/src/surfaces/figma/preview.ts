import { ownerOf } from '@bloom/access';
import { type JobInput, type JobResult, LOCAL_OWNER, token } from '@bloom/contracts';
import { type JobContext, putBlob } from '@bloom/event-log';
import { Secrets } from '@bloom/sandbox';
import { projectOf } from '../../credentials.ts';
import type { Runner } from '../../runner.ts';
import { Showing, surfaceFailure } from '../pictures.ts';
import { Figma } from './api.ts';
import { filesLinkedBy } from './links.ts';

const MAX_FILES = 3;
const MAX_FRAMES = 8;
const SUMMARY_CHARACTERS = 300;

type Input = JobInput<'ShowStudies'>;

/** Exports the frames that the task links, and comments once on each file with the studies. */
export async function previewInFigma(
  runner: Runner,
  input: Input,
  job: JobContext,
): Promise<JobResult<'ShowStudies'>> {
  const files = filesLinkedBy(input.task);
  if (files.length === 0) return { pictures: [], note: 'The task links no Figma file.' };
  const figma = await openFigma(runner, job);
  const showing = new Showing();
  if (files.length > MAX_FILES || files.some(({ frames }) => frames.length > MAX_FRAMES)) {
    showing.notes.push(
      `Only the first ${MAX_FILES} files are used, and ${MAX_FRAMES} frames of each.`,
    );
  }

  async function exportFrames(key: string, frames: string[]) {
    const urls = await figma.exportFrames(key, frames);
    for (const frame of frames) {
      await showing.attempt(`Frame ${frame}`, async () => {
        const url = urls[frame];
        if (!url) throw surfaceFailure('setup', 'Figma could not render it. Is it still there?');
        const image = await putBlob(runner.log, job.aggregate, await figma.download(url));
        showing.pictures.push({ title: `Frame ${frame}`, study: null, image, url });
      });
    }
  }

  const mark = `bloom-${token(`${job.aggregate} ${input.task.id} ${input.hash}`, 12)}`;
  for (const { key, frames } of files.slice(0, MAX_FILES)) {
    if (frames.length === 0) showing.notes.push(`The link to ${key} names no frame to export.`);
    else await showing.attempt(`File ${key}`, () => exportFrames(key, frames.slice(0, MAX_FRAMES)));
    await showing.attempt(`The comment on ${key}`, async () => {
      if ((await figma.comments(key)).some((message) => message.includes(mark))) return;
      await figma.comment(key, commentOn(input, mark), frames[0]);
    });
  }
  return showing.result();
}

async function openFigma(runner: Runner, job: JobContext): Promise<Figma> {
  const { BLOOM_FIGMA_API_URL: url, BLOOM_FIGMA_TOKEN: token } = runner.env;
  if (!token) {
    throw surfaceFailure('setup', 'Figma needs a token. Set BLOOM_FIGMA_TOKEN, and restart Bloom.');
  }
  // Whoever writes a task could otherwise export any file that the operator can open.
  const project = projectOf(job);
  const owner = project && (await ownerOf(runner.log, project));
  if ((owner ?? LOCAL_OWNER) !== LOCAL_OWNER) {
    throw surfaceFailure('setup', "Only the operator's own projects can use its Figma token.");
  }
  return new Figma({ url, token, redact: new Secrets(runner).redact, signal: job.signal });
}

function commentOn({ task, design }: Input, mark: string): string {
  const studies = design.studies.map(({ id, name, summary }) => {
    const letters = [...summary];
    const cut = letters.length > SUMMARY_CHARACTERS ? '…' : '';
    return `${id}: ${name}. ${letters.slice(0, SUMMARY_CHARACTERS).join('')}${cut}`;
  });
  return [
    `Studies for "${task.title}"`,
    ...studies,
    `The Designer recommends ${design.recommended}. Bloom's dashboard has them in full. (${mark})`,
  ].join('\n\n');
}
