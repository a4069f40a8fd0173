import { useState } from 'react';
import { api, at, result } from '../api/client.ts';
import type { Workspace } from '../api/resources.ts';
import { useKept } from '../controls/kept.ts';
import { pathOf } from '../api/workspaces.ts';

// Bloom's own limits, known here so that a large file is refused before it is read.
const MAX_MIB = 20;
const MAX_FILES = 20;

const base64Of = (file: File) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',').at(-1) ?? '');
    reader.onerror = () => reject(new Error('It cannot be read. Is it a folder?'));
    reader.readAsDataURL(file);
  });

async function upload(workspace: Workspace, file: File): Promise<string> {
  if (file.size > MAX_MIB * 2 ** 20) throw new Error(`Keep a file within ${MAX_MIB} MiB.`);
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

  async function attach(files: File[]) {
    if (paths.length + copying.length + files.length > MAX_FILES) {
      return setError(new Error(`A prompt takes at most ${MAX_FILES} files.`));
    }
    setError(null);
    setCopying((others) => [...others, ...files]);
    const failures: string[] = [];
    for (const file of files) {
      await upload(workspace, file).then(
        (path) => setPaths((others) => [...new Set([...others, path])]),
        ({ message }: Error) => failures.push(`${file.name} was not attached. ${message}`),
      );
      setCopying((all) => all.filter((other) => other !== file));
    }
    if (failures.length > 0) setError(new Error(failures.join(' ')));
  }

  const add = (files: FileList | null) => void attach([...(files ?? [])]);
  return { paths, setPaths, copying, error, add };
}

export type Attachments = ReturnType<typeof useAttachments>;
