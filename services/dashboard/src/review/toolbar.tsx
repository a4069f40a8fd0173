import { ChevronDown, ChevronUp, Columns2, Keyboard, ListTree, Send } from 'lucide-react';
import { type RefObject, useState } from 'react';
import { count } from '../controls/wording.ts';
import { Counts } from './counts.tsx';
import { totalsOf } from './files.ts';
import { hasNews } from './looks.ts';
import type { ReviewState } from './use-review.ts';

interface Props {
  review: ReviewState;
  searchBox: RefObject<HTMLInputElement | null>;
  showsSide: boolean;
  toggleSide: () => void;
  /** Gives the keyboard back to the diff. */
  leave: () => void;
  showKeys: () => void;
  /** Unset where nobody can be sent a review. */
  send?: () => void;
}

function Search({ review, searchBox, leave }: Props) {
  const { typed, setTyped, sought, hits } = review.search;
  const [last, setLast] = useState({ sought, index: -1 });
  const at = last.sought === sought ? last.index : -1;
  function move(by: 1 | -1) {
    const index = at < 0 && by < 0 ? hits.length - 1 : (at + by + hits.length) % hits.length;
    const hit = hits[index];
    if (!hit) return;
    setLast({ sought, index });
    review.goTo(hit);
  }
  return (
    <div className="row review-search" role="search">
      <input
        ref={searchBox}
        type="search"
        aria-label="Search the diff"
        placeholder="Search"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter') move(event.shiftKey ? -1 : 1);
          else if (event.key === 'Escape') leave();
          else return;
          event.preventDefault();
        }}
      />
      <small role="status">
        {sought && (at < 0 ? `${hits.length} found` : `${at + 1} of ${hits.length}`)}
      </small>
      {hits.length > 0 && (
        <>
          <button className="icon" aria-label="Previous match" onClick={() => move(-1)}>
            <ChevronUp size={16} />
          </button>
          <button className="icon" aria-label="Next match" onClick={() => move(1)}>
            <ChevronDown size={16} />
          </button>
        </>
      )}
    </div>
  );
}

export function Toolbar(props: Props) {
  const { review, send } = props;
  const { all, news, onlyNews, comments } = review;
  const viewed = all.filter(review.isViewed).length;
  return (
    <div className="review-toolbar">
      <button className="cramped" aria-expanded={props.showsSide} onClick={props.toggleSide}>
        <ListTree size={15} /> Files
      </button>
      <span className="row">
        <small>
          {viewed} of {count(all.length, 'file')} viewed
        </small>
        <Counts {...totalsOf(all)} />
      </span>
      {hasNews(news) && (
        <label className="row">
          <input
            type="checkbox"
            checked={onlyNews}
            onChange={({ target }) => review.showOnlyNews(target.checked)}
          />
          <small>Since I last looked ({news.changed.size + news.gone.length})</small>
        </label>
      )}
      <span className="row review-tools">
        <Search {...props} />
        <button
          className="icon"
          aria-label="Side by side"
          title="Side by side"
          aria-pressed={review.sideBySide}
          onClick={() => review.switchLayout()}
        >
          <Columns2 size={16} />
        </button>
        <button className="icon wide-only" aria-label="Keys" title="Keys" onClick={props.showKeys}>
          <Keyboard size={16} />
        </button>
        {send && (
          <button className={comments.written.length > 0 ? 'primary' : undefined} onClick={send}>
            <Send size={14} /> Send review
            {comments.written.length > 0 && ` (${comments.written.length})`}
          </button>
        )}
      </span>
    </div>
  );
}
