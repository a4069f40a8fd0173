import { Check, CornerDownRight } from 'lucide-react';
import { memo } from 'react';
import type { Message, Question } from '../api/resources.ts';
import { Markdown } from '../controls/markdown.tsx';
import { inPageWords } from '../controls/page-words.ts';
import { Badge } from '../controls/states.tsx';
import { Time } from '../controls/time.tsx';
import { AnswerForm } from '../questions/answer-form.tsx';
import { Asker, kindOf, QuestionText } from '../questions/question-text.tsx';
import logo from '../shell/logo.svg';
import { TaskLink, TaskTitle } from '../tasks/task-link.tsx';
import { Bubble } from './bubble.tsx';

const Avatar = () => <img className="avatar" src={logo} alt="" width={22} height={22} />;

function Outcome({ question: { status, type, answer } }: { question: Question }) {
  if (status === 'withdrawn') return <small>This no longer needs an answer.</small>;
  const approved = type === 'approval' && answer === 'yes';
  return (
    <small className={approved ? 'row approved' : 'row'}>
      {approved ? <Check size={14} /> : <CornerDownRight size={14} />}
      <span className="clip">{approved ? 'Approved' : `Answered: ${answer}`}</span>
    </small>
  );
}

export function QuestionCard({ question, mayAct }: { question: Question; mayAct: boolean }) {
  const open = question.status === 'open';
  const title = /^#+ (.+)/.exec(question.document ?? '')?.[1] ?? 'Document';
  return (
    <div className={open ? 'card question open' : 'card question'}>
      <div className="row wrap">
        <Badge tone={open ? 'warn' : 'quiet'}>{kindOf(question)}</Badge>
        {question.task && <TaskLink task={question.task} />}
        <Asker question={question} />
      </div>
      {question.document &&
        (open ? (
          <Markdown text={inPageWords(question.document)} />
        ) : (
          <details className="document">
            <summary>{title}</summary>
            <Markdown text={question.document} />
          </details>
        ))}
      <div className={open && question.document ? 'asking' : undefined}>
        <QuestionText question={question} />
      </div>
      {open ? mayAct && <AnswerForm question={question} /> : <Outcome question={question} />}
    </div>
  );
}

/** Other cards may stand between a question and its answer. */
const Answered = ({ question }: { question: Question }) => (
  <>
    In answer to: {kindOf(question)}
    {question.task && (
      <>
        , <TaskTitle project={question.project} task={question.task} />
      </>
    )}
    {' · '}
  </>
);

interface Props {
  message: Message;
  question: Question | undefined;
  /** Who wrote it, if that was another member. */
  writer: string | undefined;
  /** It goes on from the message before, and shares its heading. */
  continued: boolean;
  mayAct: boolean;
}

const PAUSE_MS = 5 * 60_000;

export const continues = (message: Message, before: Message | undefined) =>
  before?.author === message.author &&
  Date.parse(message.time) - Date.parse(before.time) < PAUSE_MS;

export const ChatMessage = memo(function ChatMessage(props: Props) {
  const { message, question, writer, continued, mayAct } = props;
  if (message.author === 'owner') {
    return (
      <article className="message own">
        <Bubble text={message.text} />
        <small>
          {question && <Answered question={question} />}
          {writer && `${writer} · `}
          <Time at={message.time} />
        </small>
      </article>
    );
  }
  return (
    <article className={continued ? 'message continued' : 'message'}>
      <header hidden={continued}>
        <Avatar />
        <strong>{message.author === 'bloom' ? 'Bloom' : 'Product Owner'}</strong>
        <small>
          <Time at={message.time} />
        </small>
      </header>
      {question ? (
        <QuestionCard question={question} mayAct={mayAct} />
      ) : (
        <Markdown text={inPageWords(message.text)} />
      )}
    </article>
  );
});

export const Sending = ({ text }: { text: string }) => (
  <article className="message own">
    <Bubble text={text} />
    <small>Sending…</small>
  </article>
);

export const Typing = ({ doing }: { doing: string }) => (
  <div className="typing">
    <Avatar />
    <span className="dots" aria-hidden>
      <i />
      <i />
      <i />
    </span>
    <small>Working to {doing}</small>
  </div>
);
