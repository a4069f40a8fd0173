// What a person has done in a review: what they viewed, folded, opened and said, and where they are.
import { useMutation } from '@tanstack/react-query';
import { useDeferredValue, useMemo, useRef, useState } from 'react';
import { useParameter, useRestedParameter } from '../controls/address.ts';
import { useKept } from '../controls/kept.ts';
import { count } from '../controls/wording.ts';
import type { Line } from '../diffs/patch.ts';
import type { ReviewedFile } from './files.ts';
import type { Finding } from './findings.ts';
import { hasNews, useNews } from './looks.ts';
import { readOld, type RepoName } from './reads.ts';
import { type Opened, type Row, rowsOf } from './rows.ts';
import { useComments } from './use-comments.ts';

/** Where the keyboard is: a file's own row, a line of it, or the row with this key. */
export interface Cursor {
  file: string;
  line?: Line;
  key?: string;
  /** Its row goes to the top of the view. */
  atTop?: boolean;
}

export interface Reviewed extends RepoName {
  /** Names what is reviewed, for the browser to keep its marks and comments under. */
  name: string;
  files: ReviewedFile[];
  generated: string[];
  findings: Finding[];
}

const LINES_AT_ONCE = 20;

const versionOf = ({ id, base, signature }: ReviewedFile) => `${id} ${base} ${signature}`;

function useSearch(files: ReviewedFile[]) {
  const find = useRestedParameter('find');
  const [typed, setTyped] = [find.value ?? '', (text: string) => find.set(text || null)];
  const sought = useDeferredValue(typed);
  const hits = useMemo(() => {
    const has = (text: string) => text.toLowerCase().includes(sought.toLowerCase());
    return (sought ? files : []).flatMap(({ id: file, path, hunks }): Cursor[] => [
      ...(has(path) ? [{ file }] : []),
      ...hunks.flatMap(({ lines }) =>
        lines.flatMap((line) => (has(line.text) ? { file, line } : [])),
      ),
    ]);
  }, [files, sought]);
  return { typed, setTyped, sought, hits };
}

export function useReview(reviewed: Reviewed) {
  const { name, files: all, generated, findings } = reviewed;
  const comments = useComments(name);
  const news = useNews(name, all);
  const since = useRestedParameter('since');
  const onlyNews = since.value !== null && hasNews(news);
  const files = useMemo(
    () => (onlyNews ? all.filter(({ id }) => news.changed.has(id)) : all),
    [all, news, onlyNews],
  );
  const [usualLayout, setUsualLayout] = useKept<string>('layout', 'unified', 'browser');
  const layout = useRestedParameter('layout');
  const isPhone = matchMedia('(width < 760px)').matches;
  const sideBySide = (layout.value ?? (isPhone ? 'unified' : usualLayout)) === 'split';
  const topRow = useRef<Row>(undefined);
  const [viewed, setViewed] = useKept<Record<string, string>>(`viewed.${name}`, {}, 'browser');
  const [folds, setFolds] = useState<Record<string, boolean>>({});
  const [opened, setOpened] = useState<Record<string, Opened>>({});
  const [linked] = useParameter('file');
  const [cursor, setCursor] = useState<Cursor | undefined>(linked ? { file: linked } : undefined);

  const rows = useMemo(() => {
    const startsFolded = ({ id, path, signature, status }: ReviewedFile) =>
      viewed[id] === signature ||
      ((generated.includes(path) || status === 'deleted') &&
        !findings.some(({ file }) => file === id));
    function notesOf({ id }: ReviewedFile) {
      const withdrawn = (onlyNews && news.changed.get(id)?.withdrawn) || 0;
      return withdrawn > 0
        ? [`No longer in the change: ${count(withdrawn, 'line')} that you saw.`]
        : [];
    }
    return rowsOf(files, {
      ...{ sideBySide, findings, notesOf, comments: comments.places },
      isFolded: (file) => folds[versionOf(file)] ?? startsFolded(file),
      openedOf: (file) => opened[versionOf(file)],
    });
  }, [
    files,
    sideBySide,
    findings,
    comments.places,
    folds,
    viewed,
    generated,
    opened,
    news,
    onlyNews,
  ]);

  const cursorIndex = useMemo(() => {
    if (!cursor) return -1;
    const { file, line, key } = cursor;
    const exact = rows.findIndex((row) =>
      line ? row.kind === 'lines' && row.lines.includes(line) : row.key === key,
    );
    return exact >= 0 ? exact : rows.findIndex((row) => row.file.id === file);
  }, [rows, cursor]);

  const fold = (file: ReviewedFile, folded: boolean) =>
    setFolds((now) => ({ ...now, [versionOf(file)]: folded }));

  const opening = useMutation({
    async mutationFn(asked: {
      file: ReviewedFile;
      gap: number;
      end: 'top' | 'bottom';
      lines?: number;
    }) {
      const { file, gap, end, lines = LINES_AT_ONCE } = asked;
      const old = opened[versionOf(file)]?.old ?? (await readOld(reviewed, file));
      setOpened((now) => {
        const { shown = {} } = now[versionOf(file)] ?? {};
        const ends = shown[gap] ?? { top: 0, bottom: 0 };
        const more = { ...shown, [gap]: { ...ends, [end]: ends[end] + lines } };
        return { ...now, [versionOf(file)]: { old, shown: more } };
      });
    },
  });

  return {
    ...{ ...reviewed, all, files, rows, comments, news, onlyNews, sideBySide, opening },
    ...{ cursor, cursorIndex, setCursor, fold },
    search: useSearch(files),
    noteTopRow: (row: Row | undefined) => void (topRow.current = row),
    showOnlyNews(only: boolean) {
      since.set(only ? 'last-look' : null);
      const first = all.find(({ id }) => news.changed.has(id));
      if (first) setCursor({ file: first.id });
    },
    switchLayout() {
      const next = sideBySide ? 'unified' : 'split';
      setUsualLayout(next);
      layout.set(next);
      const { current: row } = topRow;
      const line = row?.kind === 'lines' ? row.lines.findLast(Boolean) : undefined;
      if (row) setCursor({ file: row.file.id, line, key: row.key, atTop: true });
    },
    isViewed: ({ id, signature }: ReviewedFile) => viewed[id] === signature,
    markViewed(file: ReviewedFile, isViewed: boolean) {
      setViewed((now) => ({ ...now, [file.id]: isViewed ? file.signature : '' }));
      fold(file, isViewed);
    },
    /** Opens the file, if it is folded. */
    goTo(place: Cursor) {
      const file = files.find(({ id }) => id === place.file);
      if (file) fold(file, false);
      setCursor({ ...place });
    },
  };
}

export type ReviewState = ReturnType<typeof useReview>;
