import type { ReactNode } from 'react';
import { useWrite } from '../api/cache.ts';
import { Dialog } from '../controls/dialog.tsx';
import { Field, Form } from '../controls/form.tsx';
import { useKept } from '../controls/kept.ts';
import { nameOf, reviewText } from './comments.ts';
import type { ReviewState } from './use-review.ts';

/** Who a review goes to. */
export interface Receiver {
  /** What sending it will do, for the person to read first. */
  effect: ReactNode;
  send: (text: string) => Promise<unknown>;
}

interface Props {
  review: ReviewState;
  receiver: Receiver;
  onSent: () => void;
  onClose: () => void;
}

export function SendReview({ review, receiver, onSent, onClose }: Props) {
  const { written, remove, markSent } = review.comments;
  const [summary, setSummary] = useKept(`summary.${review.name}`, '', 'browser');
  const write = useWrite(receiver.send, () => {
    markSent(written);
    setSummary('');
    onSent();
  });
  return (
    <Dialog title="Send your review" onClose={onClose}>
      <Form
        write={write}
        read={() => reviewText(summary, written)}
        submit="Send"
        disabled={written.length === 0 && !summary.trim()}
      >
        <Field
          label="Summary"
          hint={written.length > 0 ? 'Optional.' : 'To comment on a line, choose its number.'}
        >
          <textarea
            data-first
            rows={2}
            value={summary}
            onChange={({ target }) => setSummary(target.value)}
            onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
              key === 'Enter' && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
            }
          />
        </Field>
        <ul className="rows" aria-label="Comments">
          {written.map((comment) => (
            <li key={comment.id} className="stack tight">
              <div className="row spread">
                <code>{nameOf(comment)}</code>
                <button type="button" className="link" onClick={() => remove(comment.id)}>
                  Delete
                </button>
              </div>
              <p className="as-typed">{comment.text}</p>
            </li>
          ))}
        </ul>
        <div className="muted stack tight">{receiver.effect}</div>
      </Form>
    </Dialog>
  );
}
