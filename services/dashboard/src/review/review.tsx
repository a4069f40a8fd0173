import { FileDiff } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { Task } from '../api/resources.ts';
import { useRestedParameter } from '../controls/address.ts';
import { Facts } from '../controls/card.tsx';
import { Dialog } from '../controls/dialog.tsx';
import { Empty, Failure, Loading, Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { DiffList } from './diff-list.tsx';
import { FileTree } from './file-tree.tsx';
import { type Part, reviewedFiles } from './files.ts';
import { findingsOf } from './findings.ts';
import { KEYS } from './keys.ts';
import { useGenerated } from './reads.ts';
import './review.css';
import { type Receiver, SendReview } from './send-review.tsx';
import { Toolbar } from './toolbar.tsx';
import { type Reviewed, useReview } from './use-review.ts';

interface Props {
  /** Names what is reviewed within its project. Give the component a new `key` with a new one. */
  name: string;
  repo: string;
  /** Memoise it: a large patch takes a while to read. */
  parts: Part[];
  cut: boolean;
  /** Whose reviewers' findings to show. */
  task?: Task;
  /** What to say where nothing has changed. */
  empty: string;
  /** Above the file tree. */
  checks?: ReactNode;
  /** Below the diff, where the change is approved or merged. */
  footer?: ReactNode;
  receiver?: Receiver;
}

const NONE: string[] = [];

function Reading({ reviewed, cut, checks, footer, receiver }: Props & { reviewed: Reviewed }) {
  const review = useReview(reviewed);
  const { mayAct } = useRights(useCurrentProject());
  const [scroller, searchBox] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  const [dialog, setDialog] = useState<'send' | 'keys'>();
  const [sentOf, setSentOf] = useState<Reviewed['files']>();
  const [showsSide, setShowsSide] = useState(false);
  const [reading, setReading] = useState<string>();
  const linked = useRestedParameter('file');
  const leave = () => scroller.current?.focus();
  useEffect(() => scroller.current?.focus({ preventScroll: true }), [scroller]);

  const shortcuts: Record<string, (() => void) | undefined> = {
    '/': () => searchBox.current?.focus(),
    '?': () => setDialog('keys'),
    r: receiver && (() => setDialog('send')),
  };
  const { gone } = review.news;
  return (
    <section
      className="review"
      aria-label="Review"
      onKeyDown={(event) => {
        const isTyping =
          event.target instanceof Element &&
          event.target.closest('dialog, textarea, [type=search]');
        const act = isTyping || event.ctrlKey || event.metaKey ? undefined : shortcuts[event.key];
        if (act) event.preventDefault();
        act?.();
      }}
    >
      <Toolbar
        {...{ review, searchBox, showsSide, leave }}
        toggleSide={() => setShowsSide(!showsSide)}
        showKeys={() => setDialog('keys')}
        send={shortcuts.r}
      />
      <div className="review-notices" role="status">
        {sentOf === review.all && <Notice tone="good">Your review was sent.</Notice>}
        {cut && <Notice tone="warn">This is only the start of a very long diff.</Notice>}
        {review.onlyNews && gone.length > 0 && (
          <Notice>No longer changed: {gone.join(', ')}.</Notice>
        )}
        <Failure error={review.opening.error} />
      </div>
      <div className={showsSide ? 'review-body with-side' : 'review-body'}>
        <div className="review-side">
          {checks}
          <FileTree
            review={review}
            reading={reading}
            onPick={(file) => {
              setShowsSide(false);
              review.goTo({ file });
              leave();
            }}
          />
        </div>
        <DiffList
          {...{ review, scroller }}
          mayComment={receiver !== undefined}
          mayOpenGaps={mayAct}
          onReading={(file) => {
            if (reading !== undefined && file !== reading) linked.set(file);
            setReading(file);
          }}
        />
      </div>
      {footer && <div className="review-footer">{footer}</div>}
      {dialog === 'send' && receiver && (
        <SendReview
          {...{ review, receiver }}
          onSent={() => {
            setDialog(undefined);
            setSentOf(review.all);
          }}
          onClose={() => setDialog(undefined)}
        />
      )}
      {dialog === 'keys' && (
        <Dialog title="Keys" onClose={() => setDialog(undefined)}>
          <Facts facts={KEYS} />
        </Dialog>
      )}
    </section>
  );
}

/** The one page on which a task's, a workspace's and a project's change is read. */
export function Review(props: Props) {
  const { name, repo, parts, task, cut } = props;
  const project = useCurrentProject().id;
  const files = useMemo(() => reviewedFiles(parts), [parts]);
  const findings = useMemo(
    () =>
      task
        ? findingsOf(
            task,
            files.map(({ path }) => path),
          )
        : [],
    [task, files],
  );
  // If this cannot be read, no file is folded, and nothing else is lost.
  const generated = useGenerated({ project, repo }, files);
  if (files.length === 0) {
    const refusal = task?.work?.refusal;
    return (
      <div className="review">
        {refusal ? (
          <div className="stack review-withheld" tabIndex={0}>
            <Notice tone="bad">The gate refuses this work, so it has no diff to show.</Notice>
            <pre className="output">{refusal}</pre>
          </div>
        ) : (
          <Empty icon={FileDiff} title={cut ? 'This diff is too long to show' : 'No changes yet'}>
            {!cut && props.empty}
          </Empty>
        )}
        {props.footer && <div className="review-footer">{props.footer}</div>}
      </div>
    );
  }
  if (generated.isPending)
    return (
      <div className="review waiting">
        <Loading />
      </div>
    );
  const reviewed = { project, repo, files, findings, name: `${project}.${name}` };
  return <Reading {...props} reviewed={{ ...reviewed, generated: generated.data ?? NONE }} />;
}
