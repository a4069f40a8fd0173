import { FileDiff } from 'lucide-react';
import { useMemo } from 'react';
import { useDiff } from '../api/reads.ts';
import type { Task } from '../api/resources.ts';
import { LongList } from '../controls/long-list.tsx';
import { Empty, Loaded, Notice } from '../controls/states.tsx';
import { count } from '../controls/wording.ts';
import { type DiffLine, diffLines } from './diff-lines.ts';

export function Patch({ patch }: { patch: string }) {
  const lines = useMemo(() => diffLines(patch), [patch]);
  const tally = (kind: DiffLine['kind']) => lines.filter((line) => line.kind === kind).length;
  return (
    <>
      <small className="row">
        {count(tally('file'), 'file')} <b className="good">+{tally('added')}</b>
        <b className="bad">−{tally('removed')}</b>
      </small>
      <LongList label="Diff" className="fills" items={lines} rowHeight={20}>
        {({ kind, text, number }) => (
          <div className={`diff-line ${kind}`}>
            {kind !== 'file' && <span>{number}</span>}
            <span>{text}</span>
          </div>
        )}
      </LongList>
    </>
  );
}

export function Diff({ task }: { task: Task }) {
  return (
    <Loaded query={useDiff(task)}>
      {({ patch, cut }) =>
        patch === '' ? (
          <Empty icon={FileDiff} title="No changes yet">
            The work shows here after each of the agent’s turns.
          </Empty>
        ) : (
          <>
            {cut && <Notice>This is the start of a long diff. The whole is on its branch.</Notice>}
            <Patch patch={patch} />
          </>
        )
      }
    </Loaded>
  );
}
