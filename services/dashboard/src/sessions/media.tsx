import { useQuery } from '@tanstack/react-query';
import { useCallback } from 'react';
import { api, result } from '../api/client.ts';
import type { Media, Task, TranscriptEntry } from '../api/resources.ts';
import { useWorkspaceOf } from '../api/workspaces.ts';
import { Loaded } from '../controls/states.tsx';

/** A ref that gives an element its picture or film, and frees that with the element. */
export const useSource = ({ type, base64 }: Media) =>
  useCallback(
    (element: HTMLImageElement | HTMLVideoElement | null) => {
      if (!element) return;
      const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      const url = URL.createObjectURL(new Blob([bytes], { type }));
      element.src = url;
      return () => URL.revokeObjectURL(url);
    },
    [type, base64],
  );

function Player({ media, label }: { media: Media; label: string }) {
  const source = useSource(media);
  if (media.type.startsWith('video/')) return <video ref={source} controls aria-label={label} />;
  return <img ref={source} alt={label} />;
}

function Fetched(props: { id: string; workspace: string; path: string; entry: TranscriptEntry }) {
  const { id, workspace, path, entry } = props;
  const media = useQuery({
    queryKey: ['media', workspace, path, entry.time],
    queryFn: () =>
      result(
        api.GET('/api/projects/{id}/workspaces/{workspace}/media', {
          params: { path: { id, workspace }, query: { path } },
        }),
      ),
    staleTime: 'static',
    // Or a file that has gone would be asked for again after every write.
    enabled: ({ state }) => state.error === null,
  });
  return (
    <Loaded query={media}>{(found) => <Player media={found} label={entry.text || path} />}</Loaded>
  );
}

interface Props {
  project: string;
  /** Null once its folder has gone. */
  workspace: string | null;
  entry: TranscriptEntry;
}

export function ShownMedia({ project, workspace, entry }: Props) {
  const path = entry.files?.[0] ?? '';
  return (
    <figure className="shown-media">
      {workspace && <Fetched id={project} workspace={workspace} path={path} entry={entry} />}
      <figcaption>
        {entry.text !== path && entry.text} <code>{path}</code>
        {!workspace && ' cannot be shown without its workspace’s folder.'}
      </figcaption>
    </figure>
  );
}

export function TaskMedia({ task, entry }: { task: Task; entry: TranscriptEntry }) {
  const workspace = useWorkspaceOf(task);
  const id = workspace?.path ? workspace.id : null;
  return (
    <div className="transcript-entry">
      <ShownMedia project={task.project} workspace={id} entry={entry} />
    </div>
  );
}
