import { Check, ChevronRight, MessageSquare } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import { count } from '../controls/wording.ts';
import { Counts } from './counts.tsx';
import type { ReviewedFile } from './files.ts';
import type { ReviewState } from './use-review.ts';

interface Entry {
  /** A folder's ends in a slash. */
  path: string;
  name: string;
  depth: number;
  file?: ReviewedFile;
}

/** `files` are in the tree's order. A folder that holds only one other is joined with it. */
export function entriesOf(files: ReviewedFile[], top = '', depth = 0): Entry[] {
  const groups = new Map<string, ReviewedFile[]>();
  for (const file of files) {
    const next = /^[^/]*\//.exec(file.path.slice(top.length))?.[0] ?? '';
    groups
      .set(next, groups.get(next) ?? [])
      .get(next)
      ?.push(file);
  }
  return [...groups].flatMap(([folder, within]): Entry[] => {
    if (!folder)
      return within.map((file) => ({
        path: file.id,
        name: file.id.slice(top.length),
        depth,
        file,
      }));
    let path = within[0]?.path.replace(/[^/]*$/, '') ?? '';
    while (!within.every((file) => file.path.startsWith(path))) path = path.replace(/[^/]*\/$/, '');
    return [
      { path, name: path.slice(top.length, -1), depth },
      ...entriesOf(within, path, depth + 1),
    ];
  });
}

interface Props {
  review: ReviewState;
  reading: string | undefined;
  onPick: (file: string) => void;
}

export function FileTree({ review, reading, onPick }: Props) {
  const { files, findings, comments, news } = review;
  const entries = useMemo(() => entriesOf(files), [files]);
  const [closed, setClosed] = useState<string[]>([]);
  const tree = useRef<HTMLUListElement>(null);
  useEffect(() => {
    tree.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [reading]);

  function entry({ path, name, file }: Entry) {
    if (!file) {
      const isOpen = !closed.includes(path);
      const toggle = () =>
        setClosed(isOpen ? [...closed, path] : closed.filter((one) => one !== path));
      return (
        <button aria-expanded={isOpen} title={path} onClick={toggle}>
          <ChevronRight size={13} /> <span className="clip muted">{name}</span>
        </button>
      );
    }
    const remarks = [...findings, ...comments.written].filter((each) => each.file === path).length;
    return (
      <button
        aria-current={path === reading || undefined}
        title={path}
        onClick={() => onPick(path)}
      >
        {review.isViewed(file) ? (
          <Check size={13} className="good" role="img" aria-label="Viewed" />
        ) : news.changed.has(path) ? (
          <span className="dot busy" role="img" aria-label="Changed since you last looked" />
        ) : (
          <span className="dot" />
        )}
        <span className={file.status === 'deleted' ? 'clip grow deleted' : 'clip grow'}>
          {name}
        </span>
        {remarks > 0 && (
          <MessageSquare size={12} role="img" aria-label={count(remarks, 'comment')} />
        )}
        <Counts {...file} />
      </button>
    );
  }

  return (
    <ul ref={tree} className="file-tree" aria-label="Files">
      {entries
        .filter(({ path }) => !closed.some((folder) => path !== folder && path.startsWith(folder)))
        .map((each) => (
          <li key={each.path} style={{ paddingLeft: each.depth * 10 }}>
            {entry(each)}
          </li>
        ))}
    </ul>
  );
}
