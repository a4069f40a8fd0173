import { useMemo } from 'react';
import { Code } from './code.tsx';
import { filesIn } from './patch.ts';

/** A few lines of git's patch, as a question quotes them. Import it with `lazy`. */
export default function ShortPatch({ patch }: { patch: string }) {
  const files = useMemo(() => filesIn(`${patch.trimEnd()}\n`), [patch]);
  return files.map(({ path, hunks }) => (
    <div key={path} className="stack tight">
      <small>{path}</small>
      {hunks.map(({ lines }, index) => (
        <div key={index} className="edit-diff">
          {lines.map((line, at) => (
            <Code key={at} path={path} line={line} hunk={lines} />
          ))}
        </div>
      ))}
    </div>
  ));
}
