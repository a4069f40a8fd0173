import { type ClipboardEvent, useState } from 'react';
import { api, at, result } from '../api/client.ts';
import type { Workspace } from '../api/resources.ts';
import { useKept } from '../controls/kept.ts';
import { pause } from '../api/stream.ts';
import { pathOf } from '../api/workspaces.ts';

// Bloom's own limits, known here so that a large file is refused before it is read.
const MAX_MIB = 20;
const MAX_FILES = 20;
const CUT_POLL_MS = 1000;

/** `others`: how many the prompt has already. */
export function whyNotAttached(files: File[], others = 0): string | undefined {
  if (others + files.length > MAX_FILES) return `A prompt takes at most ${MAX_FILES} files.`;
  const large = files.find(({ size }) => size > MAX_MIB * 2 ** 20);
  return large && `${large.name} is too large. Keep a file within ${MAX_MIB} MiB.`;
}

/** Takes the paste for itself if it has files. */
export function pastedFiles(event: ClipboardEvent): File[] {
  const { files, types } = event.clipboardData;
  // A spreadsheet offers a picture of its cells beside their text.
  if (files.length === 0 || (types.includes('text/html') && types.includes('text/plain')))
    return [];
  event.preventDefault();
  return [...files];
}

async function untilCut(workspace: Workspace): Promise<void> {
  for (let now = workspace; now.path === null && !now.archived;) {
    await pause(CUT_POLL_MS);
    now = await result(api.GET('/api/projects/{id}/workspaces/{workspace}', at(pathOf(now))));
  }
}

const base64Of = (file: File) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',').at(-1) ?? '');
    reader.onerror = () => reject(new Error('It cannot be read. Is it a folder?'));
    reader.readAsDataURL(file);
  });

async function upload(workspace: Workspace, file: File): Promise<string> {
  const { path } = await result(
    api.POST('/api/projects/{id}/workspaces/{workspace}/attachments', {
      ...at(pathOf(workspace)),
      body: { name: file.name, base64: await base64Of(file) },
    }),
  );
  return path;
}

/** The files of a prompt that is being written. Each is copied into the workspace at once. */
export function useAttachments(workspace: Workspace, session: string) {
  const [paths, setPaths] = useKept<string[]>(`attachments.${session}`, []);
  const [copying, setCopying] = useState<File[]>([]);
  const [error, setError] = useState<Error | null>(null);

  /** Says whether all of them are attached. */
  async function attach(files: File[]): Promise<boolean> {
    const problem = whyNotAttached(files, paths.length + copying.length);
    setError(problem ? new Error(problem) : null);
    if (problem) return false;
    setCopying((others) => [...others, ...files]);
    const cut = untilCut(workspace);
    const failures: string[] = [];
    for (const file of files) {
      await cut
        .then(() => upload(workspace, file))
        .then(
          (path) => setPaths((others) => [...new Set([...others, path])]),
          ({ message }: Error) => failures.push(`${file.name} was not attached. ${message}`),
        );
      setCopying((all) => all.filter((other) => other !== file));
    }
    if (failures.length > 0) setError(new Error(failures.join(' ')));
    return failures.length === 0;
  }

  const add = (files: FileList | File[] | null) => void (files?.length && attach([...files]));
  return { paths, setPaths, copying, error, attach, add };
}

export type Attachments = ReturnType<typeof useAttachments>;
