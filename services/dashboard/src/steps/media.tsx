import { useQuery } from '@tanstack/react-query';
import { createContext, type ReactNode, use, useCallback, useMemo, useState } from 'react';
import { api, result } from '../api/client.ts';
import type { Media, TranscriptEntry, Workspace } from '../api/resources.ts';
import { Dialog } from '../controls/dialog.tsx';
import { Loaded } from '../controls/states.tsx';
import { CurrentProject, useRights } from '../project/current.ts';
import { isPicture } from './calls.ts';

/** The workspace whose files can be shown, or why none can. */
type Source = { id: string; workspace: string } | string;

const NO_FOLDER = 'cannot be shown without its workspace’s folder.';
const MediaSource = createContext<Source>(NO_FOLDER);

/** Lets the entries within show this workspace's pictures. */
export function MediaOf(props: { workspace: Workspace | undefined; children: ReactNode }) {
  const { project: id, id: workspace, path } = props.workspace ?? {};
  const { mayManage } = useRights(use(CurrentProject) ?? undefined);
  const source = useMemo(() => {
    if (!mayManage) return 'is shown only to the project’s owner.';
    return id && workspace && path ? { id, workspace } : NO_FOLDER;
  }, [id, workspace, path, mayManage]);
  return <MediaSource value={source}>{props.children}</MediaSource>;
}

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
  const [enlarged, setEnlarged] = useState(false);
  if (media.type.startsWith('video/')) return <video ref={source} controls aria-label={label} />;
  return (
    <>
      <button className="thumbnail" title="Enlarge" onClick={() => setEnlarged(true)}>
        <img ref={source} alt={label} />
      </button>
      {enlarged && (
        <Dialog title={label} onClose={() => setEnlarged(false)}>
          <img ref={source} alt={label} className="enlarged" tabIndex={0} />
        </Dialog>
      )}
    </>
  );
}

interface FileProps {
  path: string;
  /** When it was mentioned. A file may have changed by its next mention. */
  time?: string;
}

const useMedia = (source: Exclude<Source, string>, { path, time }: FileProps) =>
  useQuery({
    queryKey: ['media', source.workspace, path, time],
    queryFn: () =>
      result(
        api.GET('/api/projects/{id}/workspaces/{workspace}/media', {
          params: { path: source, query: { path } },
        }),
      ),
    staleTime: 'static',
    // Or a file that has gone would be asked for again after every write.
    enabled: ({ state }) => state.error === null,
  });

function Fetched(props: FileProps & { source: Exclude<Source, string>; caption?: string }) {
  const { source, path, caption } = props;
  const media = useMedia(source, props);
  const label = caption || (path.split('/').at(-1) ?? path);
  if (caption === undefined) return media.data && <Player media={media.data} label={label} />;
  return <Loaded query={media}>{(found) => <Player media={found} label={label} />}</Loaded>;
}

/** Of a file that was only mentioned. It is left out where there is no picture to be had. */
export function Thumbnail(props: FileProps) {
  const source = use(MediaSource);
  return (
    typeof source !== 'string' && isPicture(props.path) && <Fetched {...props} source={source} />
  );
}

export function ShownMedia({ entry: { files, text, time } }: { entry: TranscriptEntry }) {
  const source = use(MediaSource);
  const path = files?.[0] ?? '';
  return (
    <figure className="shown-media">
      {typeof source !== 'string' && <Fetched {...{ source, path, time }} caption={text} />}
      <figcaption>
        {text !== path && text} <code>{path}</code> {typeof source === 'string' && source}
      </figcaption>
    </figure>
  );
}
