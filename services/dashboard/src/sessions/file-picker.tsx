import { useQuery } from '@tanstack/react-query';
import {
  type KeyboardEvent,
  type RefObject,
  type SyntheticEvent,
  useId,
  useMemo,
  useState,
} from 'react';
import { flushSync } from 'react-dom';
import { api, at, result } from '../api/client.ts';
import type { Workspace } from '../api/resources.ts';
import { pathOf } from '../api/workspaces.ts';
import { isUsable } from '../workspaces/standing.ts';
import './file-picker.css';
import { filesMatching, mentionAt, mentionOf } from './mentions.ts';

interface Typing {
  field: RefObject<HTMLTextAreaElement | null>;
  text: string;
  setText: (text: string) => void;
}

const useMatching = (paths: string[] | undefined, query: string | undefined) =>
  useMemo(() => (paths && query !== undefined ? filesMatching(paths, query) : []), [paths, query]);

/** Offers the workspace's files while a mention is typed. `onKeyDown` says whether it took the key. */
export function useFilePicker(workspace: Workspace, { field, text, setText }: Typing) {
  const id = useId();
  const [caret, setCaret] = useState<number>();
  const [dismissed, setDismissed] = useState<string>();
  const [moved, setMoved] = useState({ text, to: 0 });
  const wanted = caret !== undefined && dismissed !== text && isUsable(workspace);
  const mention = wanted ? mentionAt(text, caret) : undefined;
  const query = mention?.query;

  // Files change with no event, so they are read again for each mention.
  const files = useQuery({
    queryKey: ['workspace files', workspace.id],
    queryFn: () =>
      result(api.GET('/api/projects/{id}/workspaces/{workspace}/files', at(pathOf(workspace)))),
    enabled: query !== undefined,
    staleTime: 0,
  });
  const offered = useMatching(files.data?.paths, query);
  const active = moved.text === text ? Math.min(moved.to, offered.length - 1) : 0;

  function pick(path: string) {
    if (!mention) return;
    const before = text.slice(0, mention.start) + mentionOf(path);
    flushSync(() => {
      setText(before + text.slice(mention.end).replace(/^ /, ''));
      setCaret(before.length);
    });
    field.current?.setSelectionRange(before.length, before.length);
  }

  function onKeyDown(event: KeyboardEvent): boolean {
    const { key, shiftKey, ctrlKey, metaKey, nativeEvent } = event;
    if (!mention || shiftKey || ctrlKey || metaKey || nativeEvent.isComposing) return false;
    const path = offered[active];
    const step = key === 'ArrowUp' ? 1 : key === 'ArrowDown' ? offered.length - 1 : undefined;
    if (key === 'Escape') setDismissed(text);
    else if (path && step !== undefined) setMoved({ text, to: (active + step) % offered.length });
    else if (path && (key === 'Enter' || key === 'Tab')) pick(path);
    // Enter must not send half a name just because the list is slow.
    else if (key !== 'Enter' || !files.isFetching) return false;
    event.preventDefault();
    return true;
  }

  const lack = files.isFetching
    ? 'Looking for files…'
    : (files.error?.message ??
      `No file matches${files.data?.cut ? ', of as many as Bloom lists' : ''}.`);
  const list = mention && (
    <div className="file-picker">
      {offered.length === 0 ? (
        <small role="status">{lack}</small>
      ) : (
        <ul id={id} role="listbox" aria-label="Files">
          {offered.map((path, index) => (
            <li
              key={path}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === active}
              // The prompt keeps the focus.
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => pick(path)}
            >
              <span className="clip">{path.slice(path.lastIndexOf('/') + 1)}</span>{' '}
              <small className="clip">{path.slice(0, path.lastIndexOf('/') + 1)}</small>
            </li>
          ))}
        </ul>
      )}
    </div>
  );

  const noteCaret = ({ currentTarget }: SyntheticEvent<HTMLTextAreaElement>) =>
    setCaret(currentTarget.selectionStart);
  const fieldProps = {
    'aria-autocomplete': 'list' as const,
    'aria-controls': offered.length > 0 ? id : undefined,
    'aria-activedescendant': offered.length > 0 ? `${id}-${active}` : undefined,
    onInput: noteCaret,
    onSelect: noteCaret,
    onBlur: () => setCaret(undefined),
  };
  return { list, fieldProps, onKeyDown };
}
