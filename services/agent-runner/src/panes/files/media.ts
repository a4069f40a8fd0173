import { constants } from 'node:fs';
import { type FileHandle, open, realpath } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { type HostInput, type HostResult, RefusalError } from '@bloom/contracts';
import { appendTranscript } from '@bloom/event-log';
import { isWithin } from '@bloom/sandbox';
import type { Runner } from '../../runner.ts';
import { accessTo } from '../access.ts';
import { pathTo } from './handles.ts';

const MAX_MEBIBYTES = 50;
const TELLING_BYTES = 64 * 1024;

/** What a browser shows, and cannot run: SVG may hold scripts. */
const SHOWN = /^(image\/(a?png|jpeg|gif|webp|avif|bmp)|video\/(mp4|x-m4v|webm|quicktime|ogg))$/;

export async function readMedia({
  workspace,
  path,
}: HostInput<'ReadMedia'>): Promise<HostResult<'ReadMedia'>> {
  const { type, bytes } = await readFrom(workspace.path, path, Infinity);
  return { type, base64: bytes.toString('base64') };
}

export async function showMedia(
  runner: Runner,
  input: HostInput<'ShowMedia'>,
): Promise<HostResult<'ShowMedia'>> {
  const { project, workspace, thread, source, caption } = input;
  const { type, path } = await readFrom(workspace.path, input.path, TELLING_BYTES);
  const { secrets } = await accessTo(runner, input);
  const shown = { kind: 'media' as const, files: [path], text: secrets.redact(caption) };
  const time = new Date().toISOString();
  await appendTranscript(runner.log, { project, task: thread }, { ...shown, time, source });
  return { path, type };
}

async function readFrom(folder: string, given: string, most: number) {
  const { file, path, size } = await openInside(folder, given);
  try {
    if (size > MAX_MEBIBYTES * 2 ** 20) {
      throw new RefusalError('invalid', `${given} is over ${MAX_MEBIBYTES} MiB. Make it smaller.`);
    }
    const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(size, most)));
    const bytes = buffer.subarray(0, bytesRead);
    const { fileTypeFromBuffer } = await import('file-type');
    // An archive is known by its first bytes, and so is not searched for what it holds.
    const telling = bytes.subarray(0, TELLING_BYTES);
    const type = (await fileTypeFromBuffer(telling).catch(() => undefined))?.mime ?? '';
    if (SHOWN.test(type)) return { path, type, bytes };
    const kinds = 'PNG, JPEG, GIF, WebP, AVIF, BMP, MP4, WebM, QuickTime or Ogg';
    const message = `${given} is not an image or a video that Bloom shows. Give ${kinds}.`;
    throw new RefusalError('invalid', message);
  } finally {
    await file.close();
  }
}

/** One refusal for all, so that it does not tell which files exist outside. */
async function openInside(folder: string, given: string) {
  let file: FileHandle | undefined;
  try {
    const top = await realpath(folder);
    const real = await realpath(resolve(top, given));
    if (isWithin(real, top)) {
      // Opening a pipe would otherwise wait for a writer.
      file = await open(real, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
      const stats = await file.stat();
      if (stats.isFile() && (await realpath(pathTo(file, real))) === real) {
        return { file, path: relative(top, real), size: stats.size };
      }
    }
  } catch {
    // Refused below.
  }
  await file?.close();
  throw new RefusalError('not_found', `${given} is not a file inside the workspace.`);
}
