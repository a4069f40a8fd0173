// The files for a new workspace's first prompt, which wait in the page until it has a folder.
import { Paperclip, X } from 'lucide-react';
import { useState } from 'react';
import { FileButton } from '../controls/file-button.tsx';
import { Failure } from '../controls/states.tsx';
import { whyNotAttached } from '../sessions/attachments.ts';

/** A browser cannot store files, so these outlive Escape but not a reload. */
const chosen = { files: [] as File[] };
const choose = (files: File[]) => void (chosen.files = files);

export const forgetFiles = () => choose([]);

export function useFiles() {
  const [files, setFiles] = useState(chosen.files);
  const [error, setError] = useState<Error | null>(null);
  function change(next: File[]) {
    const problem = whyNotAttached(next);
    setError(problem ? new Error(problem) : null);
    if (problem) return;
    choose(next);
    setFiles(next);
  }
  return { files, error, change, add: (more: Iterable<File>) => change([...files, ...more]) };
}

export function Files({ files, error, change, add }: ReturnType<typeof useFiles>) {
  return (
    <>
      <div className="row wrap">
        <FileButton onFiles={add}>
          <Paperclip size={14} /> Attach files
        </FileButton>
        <ul className="row wrap attachments" aria-label="Attachments" hidden={files.length === 0}>
          {files.map((file, index) => (
            <li key={index}>
              <span className="clip">{file.name}</span>
              <button
                type="button"
                className="icon"
                aria-label={`Remove ${file.name}`}
                onClick={() => change(files.toSpliced(index, 1))}
              >
                <X size={13} />
              </button>
            </li>
          ))}
        </ul>
      </div>
      <Failure error={error} />
    </>
  );
}
