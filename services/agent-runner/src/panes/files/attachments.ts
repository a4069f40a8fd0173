import { constants } from 'node:fs';
import { type FileHandle, mkdir, open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  ATTACHMENTS_FOLDER,
  type HostInput,
  type HostResult,
  RefusalError,
} from '@bloom/contracts';
import { codeOf, pathTo } from './handles.ts';

const MOST_OF_ONE_NAME = 1000;
/** At four bytes a character, a name still fits any file system. */
const STEM_CHARACTERS = 50;

/** Copies a file in under a name that is free. It follows no link, and overwrites nothing. */
export async function attachFile({
  workspace,
  name,
  base64,
}: HostInput<'AttachFile'>): Promise<HostResult<'AttachFile'>> {
  const handles: FileHandle[] = [];
  try {
    let folder = workspace.path;
    for (const part of ATTACHMENTS_FOLDER.split('/')) {
      const handle = await enter(join(folder, part), workspace.path);
      handles.push(handle);
      folder = pathTo(handle, join(folder, part));
    }
    // It outranks whatever the repo's own rules let in, and ignores itself too.
    await create(join(folder, '.gitignore'), '*\n');

    const { stem, extension } = plainName(name);
    const content = Buffer.from(base64, 'base64');
    for (let count = 1; count <= MOST_OF_ONE_NAME; count++) {
      const free = `${stem}${count > 1 ? `-${count}` : ''}${extension}`;
      if (await create(join(folder, free), content)) {
        return { path: `${ATTACHMENTS_FOLDER}/${free}` };
      }
    }
    const message = `${ATTACHMENTS_FOLDER} has ${MOST_OF_ONE_NAME} files of this name. Delete some.`;
    throw new RefusalError('conflict', message);
  } finally {
    await Promise.all(handles.map((handle) => handle.close()));
  }
}

/** One word with no folder in it, that a prompt can name and no program takes for an option. */
export function plainName(given: string): { stem: string; extension: string } {
  const last = given.normalize().split(/[/\\]/).findLast(Boolean) ?? '';
  const extension = /(?<=.)(\.tar)?\.[a-z\d]{1,10}$/i.exec(last)?.[0] ?? '';
  const word = last
    .slice(0, last.length - extension.length)
    .replace(/[^\p{L}\p{M}\p{N}_.]+/gu, '-')
    .replace(/\.{2,}/g, '.')
    .replace(/^[-.]+|[-.]+$/g, '');
  return { stem: [...word].slice(0, STEM_CHARACTERS).join('') || 'file', extension };
}

async function enter(folder: string, workspace: string): Promise<FileHandle> {
  try {
    await mkdir(folder).catch(unlessThere);
    return await open(folder, constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ENOENT') throw new RefusalError('conflict', `The folder ${workspace} is gone.`);
    if (code !== 'ENOTDIR' && code !== 'ELOOP') throw error;
    const message = `A link or a file is in the way of the folder ${ATTACHMENTS_FOLDER}. Remove it from the workspace.`;
    throw new RefusalError('conflict', message);
  }
}

/** False where anything has the name, be it only a link that leads nowhere. */
const create = (file: string, content: string | Buffer) =>
  writeFile(file, content, { flag: 'wx' }).then(() => true, unlessThere);

function unlessThere(error: unknown): false {
  if (codeOf(error) === 'EEXIST') return false;
  throw error;
}
