import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { useProjects } from '../api/reads.ts';
import type { Question } from '../api/resources.ts';
import { Markdown } from '../controls/markdown.tsx';
import { inPageWords } from '../controls/page-words.ts';
import { Badge } from '../controls/states.tsx';
import { Time } from '../controls/time.tsx';
import { count } from '../controls/wording.ts';
import { useRights } from '../project/current.ts';
import { taskAddress, TaskTitle } from '../tasks/task-link.tsx';
import { workspaceAddress } from '../workspaces/standing.ts';
import { AnswerForm } from './answer-form.tsx';
import { AnswersTogether } from './answers-together.tsx';
import { type Card, keyOf, withArrivals } from './places.ts';
import { Asker, kindOf, QuestionText } from './question-text.tsx';
import './questions.css';

/** A part that shrank would pull the cards below it upwards. */
function neverShrink(part: HTMLElement | null) {
  if (!part) return;
  let width = part.offsetWidth;
  const watcher = new ResizeObserver(() =>
    requestAnimationFrame(() => {
      // At another width, as when a phone is turned, it needs another height.
      if (part.offsetWidth !== width) part.style.minHeight = '';
      width = part.offsetWidth;
      part.style.minHeight = `${part.getBoundingClientRect().height}px`;
    }),
  );
  watcher.observe(part);
  return () => watcher.disconnect();
}

function QueuedCard({ card, open }: { card: Card; open: Question[] }) {
  const [question] = card;
  const { project: id, task, workspace } = question;
  const project = useProjects().data?.find((each) => each.id === id);
  const { mayAct } = useRights(project);
  const [first, ...others] = open;
  const isOne = card.length === 1;
  const isTogether = first && others.length > 0 && mayAct;
  return (
    <article className={first ? 'card question open' : 'card question settled'}>
      <div className="row question-head">
        <Badge tone={first ? 'warn' : 'quiet'}>
          {isOne ? kindOf(question) : count(card.length, 'question')}
        </Badge>
        <Link to={`/p/${id}/chat`} className="clip">
          {project?.name}
        </Link>
        {task && (
          <Link to={taskAddress(id, task)} className="clip">
            <TaskTitle project={id} task={task} />
          </Link>
        )}
        {workspace && !task && (
          <Link to={workspaceAddress(id, workspace)} className="clip">
            Its workspace
          </Link>
        )}
        <span className="grow" />
        <small className="wide-only">
          <Time at={question.askedAt} />
        </small>
      </div>
      <Asker question={question} />
      {isOne && <QuestionText question={question} />}
      {question.document && (
        <details className="document">
          <summary>Read it first</summary>
          <Markdown text={inPageWords(question.document)} />
        </details>
      )}
      <div ref={neverShrink} className="stack">
        {!isOne &&
          !isTogether &&
          (first ? open : card).map((each) => <QuestionText key={each.id} question={each} />)}
        {isTogether ? (
          <AnswersTogether questions={[first, ...others]} />
        ) : (
          first && mayAct && <AnswerForm question={first} />
        )}
        {!first && (
          <small className="row">
            <Check size={14} /> This needs nothing more.
          </small>
        )}
      </div>
    </article>
  );
}

interface Props {
  open: Question[];
  /** Shown above the cards, while there are any. */
  heading?: ReactNode;
  /** Shown below them, while none is open. */
  empty?: ReactNode;
}

/** Open questions, away from their conversations. */
export function QuestionList({ open, heading, empty }: Props) {
  const [known, setCards] = useState<Card[]>([]);
  const cards = withArrivals(known, open);
  if (cards !== known) setCards(cards);
  const keys = new Set(open.map(keyOf));
  const openIn = (card: Card) => card.filter((question) => keys.has(keyOf(question)));
  return (
    <>
      {cards.length > 0 && heading}
      {cards.map((card) => (
        <QueuedCard key={keyOf(card[0])} card={card} open={openIn(card)} />
      ))}
      {cards.some((card) => openIn(card).length === 0) && (
        <button className="clear-settled" onClick={() => setCards([])}>
          Clear what is dealt with
        </button>
      )}
      {open.length === 0 && empty}
    </>
  );
}
