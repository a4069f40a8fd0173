import { Fragment, useMemo, useState } from 'react';
import { count } from '../controls/wording.ts';
import { Code } from './code.tsx';
import { hunksBetween } from './patch.ts';

const FIRST_LINES = 40;

/** One edit to a file, as a diff. Import it with `lazy`, as its colours are a large download. */
export default function EditDiff(props: { path: string; before: string; after: string }) {
  const { path, before, after } = props;
  const [whole, setWhole] = useState(false);
  const rows = useMemo(
    () =>
      hunksBetween(before, after).flatMap(({ lines }, index) =>
        lines.map((line, at) => ({ line, hunk: lines, followsGap: index > 0 && at === 0 })),
      ),
    [before, after],
  );
  const shown = whole ? rows : rows.slice(0, FIRST_LINES);
  return (
    <div className="edit-diff" role="group" aria-label={`Changes to ${path}`}>
      {shown.map(({ line, hunk, followsGap }, index) => (
        <Fragment key={index}>
          {followsGap && <hr />}
          <Code path={path} line={line} hunk={hunk} />
        </Fragment>
      ))}
      {shown.length < rows.length && (
        <button type="button" className="link" onClick={() => setWhole(true)}>
          Show {count(rows.length - shown.length, 'more line')}
        </button>
      )}
    </div>
  );
}
