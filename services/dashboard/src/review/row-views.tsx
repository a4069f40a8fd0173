import { ArrowDownToLine, ArrowUpToLine, ChevronRight, MessageSquarePlus } from 'lucide-react';
import { Markdown } from '../controls/markdown.tsx';
import { Badge } from '../controls/states.tsx';
import { count, inWords } from '../controls/wording.ts';
import { Code } from '../diffs/code.tsx';
import type { Line } from '../diffs/patch.ts';
import { type Comment, nameOf } from './comments.ts';
import { Counts } from './counts.tsx';
import { digestOf } from './files.ts';
import type { Row } from './rows.ts';
import type { ReviewState } from './use-review.ts';

interface Props<Kind extends Row['kind'] = Row['kind']> {
  row: Extract<Row, { kind: Kind }>;
  review: ReviewState;
  mayComment: boolean;
  /** A viewer sees the change, and no more of the repo. */
  mayOpenGaps: boolean;
  /** Gives the keyboard back to the diff. */
  leave: () => void;
}

function FileHead({ row: { file, head }, review, mayComment }: Props<'file'>) {
  const isOpen = review.rows[head + 1]?.file === file;
  // A long file's row stays at the top, and folding it would leave the reader far below it.
  const keepInView = () => isOpen && review.setCursor({ file: file.id, key: file.id });
  return (
    <div className="file-head">
      <button
        className="file-name"
        aria-expanded={isOpen}
        title={file.id}
        onClick={() => {
          review.fold(file, isOpen);
          keepInView();
        }}
      >
        <ChevronRight size={15} />
        <span className="clip">
          <bdi>{file.id}</bdi>
        </span>
      </button>
      {review.generated.includes(file.path) ? (
        <Badge>Generated</Badge>
      ) : (
        file.status !== 'changed' && <Badge>{inWords(file.status)}</Badge>
      )}
      <Counts {...file} />
      <span className="grow" />
      {mayComment && (
        <button
          className="icon"
          aria-label={`Comment on ${file.id}`}
          title="Comment on the file"
          onClick={() => {
            review.goTo({ file: file.id });
            review.comments.add(file);
          }}
        >
          <MessageSquarePlus size={15} />
        </button>
      )}
      <label className="row">
        <input
          type="checkbox"
          aria-label={`Viewed ${file.id}`}
          checked={review.isViewed(file)}
          onChange={({ target }) => {
            review.markViewed(file, target.checked);
            keepInView();
          }}
        />
        <span className="roomy">Viewed</span>
      </label>
    </div>
  );
}

function Lines({ row: { file, lines, run }, review, mayComment }: Props<'lines'>) {
  const seen = review.news.changed.get(file.id)?.seen;
  function half(line: Line | undefined, side: number) {
    if (!line) return <span key={side} className="half none" />;
    const numbers =
      lines.length === 1 ? [line.before, line.after] : [side ? line.after : line.before];
    const isNew = seen && line.kind !== 'same' && !seen.has(digestOf(line));
    const named = line.after === undefined ? `removed line ${line.before}` : `line ${line.after}`;
    return (
      <span key={side} className={isNew ? 'half new' : 'half'}>
        <button
          className="numbers"
          // The arrow keys move between lines. Tab would have thousands to get through.
          tabIndex={-1}
          disabled={!mayComment}
          aria-label={`Comment on ${named} of ${file.id}${isNew ? ', which is new to you' : ''}`}
          onClick={() => review.comments.add(file, line)}
        >
          {numbers.map((number, at) => (
            <span key={at} data-number={number} />
          ))}
        </button>
        <Code path={file.path} line={line} hunk={run} sought={review.search.sought} />
      </span>
    );
  }
  return <div className="diff-row">{lines.map(half)}</div>;
}

function Gap({ row: { file, gap, hidden }, review, mayOpenGaps }: Props<'gap'>) {
  const { mutate, isPending, variables } = review.opening;
  const opener = (end: 'top' | 'bottom', label: string, Icon: typeof ArrowUpToLine) => (
    <button
      className="icon"
      aria-label={`${label}, in ${file.id}`}
      title={label}
      aria-busy={isPending && variables.file === file && variables.gap === gap}
      onClick={() => mutate({ file, gap, end })}
    >
      <Icon size={14} />
    </button>
  );
  return (
    <div className="gap">
      {mayOpenGaps && gap > 0 && opener('top', 'Show more lines below', ArrowDownToLine)}
      {mayOpenGaps &&
        gap < file.hunks.length &&
        opener('bottom', 'Show more lines above', ArrowUpToLine)}
      <small>
        {hidden === undefined ? 'The rest is unchanged' : count(hidden, 'unchanged line')}
      </small>
      {mayOpenGaps && (
        <button className="link" onClick={() => mutate({ file, gap, end: 'top', lines: Infinity })}>
          <small>Show all</small>
        </button>
      )}
    </div>
  );
}

function CommentEditor({ comment, review, leave }: { comment: Comment } & Props<'comment'>) {
  const { comments } = review;
  function finish() {
    if (!comment.text.trim()) comments.remove(comment.id);
    comments.edit(undefined);
    leave();
  }
  return (
    <>
      <textarea
        aria-label={`Comment on ${nameOf(comment)}`}
        placeholder="What should change here?"
        rows={2}
        autoFocus
        value={comment.text}
        onChange={({ target }) => comments.write(comment.id, target.value)}
        onKeyDown={({ key, ctrlKey, metaKey, nativeEvent }) => {
          const ends = key === 'Escape' || (key === 'Enter' && (ctrlKey || metaKey));
          if (ends && !nativeEvent.isComposing) finish();
        }}
      />
      <div className="row spread">
        <small>It is sent with the rest of your review.</small>
        <button onClick={finish}>{comment.text.trim() ? 'Add to review' : 'Cancel'}</button>
      </div>
    </>
  );
}

function OwnComment(props: Props<'comment'>) {
  const { row, review } = props;
  const { all, sent, editing, edit, remove } = review.comments;
  const comment = all.find(({ id }) => id === row.id);
  if (!comment) return null;
  const isSent = sent.includes(comment);
  return (
    <div
      className={isSent ? 'remark quiet' : 'remark busy'}
      role="group"
      aria-label={`Your comment on ${nameOf(comment)}`}
    >
      {!row.isAtLine && comment.line && (
        <small>
          On line {comment.line.number}, which is not shown now: <code>{comment.line.text}</code>
        </small>
      )}
      {editing === comment.id && !isSent ? (
        <CommentEditor {...props} comment={comment} />
      ) : (
        <>
          <div className="row">
            <Badge tone={isSent ? 'quiet' : 'busy'}>
              {isSent ? 'You, sent' : 'You, not yet sent'}
            </Badge>
            <span className="grow" />
            {!isSent && (
              <button className="link" onClick={() => edit(comment.id)}>
                Edit
              </button>
            )}
            <button className="link" onClick={() => remove(comment.id)}>
              {isSent ? 'Hide' : 'Delete'}
            </button>
          </div>
          <p className="as-typed">{comment.text}</p>
        </>
      )}
    </div>
  );
}

export function RowView(props: Props) {
  const { row } = props;
  switch (row.kind) {
    case 'file':
      return <FileHead {...props} row={row} />;
    case 'lines':
      return <Lines {...props} row={row} />;
    case 'gap':
      return <Gap {...props} row={row} />;
    case 'comment':
      return <OwnComment {...props} row={row} />;
    case 'note':
      return <small className="gap">{row.text}</small>;
    case 'finding':
      return (
        <div className="remark warn" role="group" aria-label="Finding">
          <div className="row">
            <Badge tone="warn">{row.finding.by}</Badge>
            {!row.isAtLine && row.finding.line && <small>at line {row.finding.line.number}</small>}
          </div>
          <Markdown text={row.finding.text} />
        </div>
      );
  }
}
