import { memo } from 'react';
import { marked, piecesOf } from './colour.ts';
import './diffs.css';
import type { Line } from './patch.ts';
import { placesOf } from './search.ts';

const SIGNS = { added: '+', removed: '−', same: ' ' };

/** These reorder or hide what follows them, so that code could read as other than it runs. */
const UNSEEN = /[\u200b\u202a-\u202e\u2066-\u2069]/g;

const visibly = (text: string) =>
  text.replace(UNSEEN, (each) => `⟨U+${each.charCodeAt(0).toString(16).toUpperCase()}⟩`);

interface Props {
  path: string;
  line: Line;
  /** The run of lines that it is among, which gives it its colour. */
  hunk: Line[];
  sought?: string;
}

/** One line of a diff: its sign, and its text in colour. */
export const Code = memo(function Code({ path, line, hunk, sought = '' }: Props) {
  const pieces = marked(piecesOf(path, line, hunk), placesOf(sought, line.text), 'found');
  return (
    <span className={`code ${line.kind}`}>
      <span className="sign">{SIGNS[line.kind]}</span>
      <span className="text">
        {pieces.map(({ text, syntax, changed, found }, index) => {
          const Tag = found ? 'mark' : 'span';
          return (
            <Tag key={index} className={changed ? `${syntax} word` : syntax || undefined}>
              {/* A line's end is shown only where it is what changed. */}
              {visibly(text).replace('\r', changed ? '␍' : '')}
            </Tag>
          );
        })}
        {line.unended && line.kind !== 'same' && <small> no line break at the end</small>}
      </span>
    </span>
  );
});
