import { useMemo } from 'react';
import type { Prd } from '../api/resources.ts';
import { Sentence } from '../controls/markdown.tsx';
import { Badge } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';
import { type Line, markChanges } from './changes.ts';

const TONES = { new: 'good', reworded: 'warn', dropped: 'bad' } as const;

const Lines = ({ lines, lead }: { lines: Line[]; lead?: string }) =>
  lines.map(({ change, pieces }, index) => {
    const Wording = change === 'added' ? 'ins' : change === 'removed' ? 'del' : 'span';
    return (
      <Wording key={index} className="wording">
        {lead}
        {pieces.map(({ text, differs }, at) => {
          const Piece = differs ? 'mark' : 'span';
          return (
            <Piece key={at}>
              <Sentence text={text} />
            </Piece>
          );
        })}
      </Wording>
    );
  });

const Points = ({ heading, points }: { heading: string; points: Line[][] }) =>
  points.length > 0 && (
    <>
      <h4>{heading}</h4>
      <ul className="prd-points">
        {points.map((lines, index) => (
          <li key={index}>
            <Lines lines={lines} />
          </li>
        ))}
      </ul>
    </>
  );

/** With `before` the same as `prd`, nothing is marked. */
export function Document({ before, prd }: { before: Prd; prd: Prd }) {
  const marked = useMemo(() => markChanges(before, prd), [before, prd]);
  return (
    <article className="prd">
      <h3>
        <Lines lines={marked.title} />
      </h3>
      <p>
        <Lines lines={marked.summary} />
      </p>
      <Points heading="Goals" points={marked.goals} />
      <h4>Requirements</h4>
      <ul className="prd-requirements">
        {marked.requirements.map(({ id, text, observe, change }) => (
          <li key={id}>
            <strong>{id}</strong>
            <div>
              {change && <Badge tone={TONES[change]}>{inWords(change)}</Badge>}
              <Lines lines={text} />
              <small>
                <Lines lines={observe} lead="How to see it: " />
              </small>
            </div>
          </li>
        ))}
      </ul>
      <Points heading="Non-goals" points={marked.nonGoals} />
      <Points heading="Assumptions" points={marked.assumptions} />
    </article>
  );
}
