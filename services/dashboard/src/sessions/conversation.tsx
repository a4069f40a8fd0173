import { MessagesSquare } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useQuestions } from '../api/reads.ts';
import type { Question, Session, TranscriptEntry, Workspace } from '../api/resources.ts';
import { useStream } from '../api/use-stream.ts';
import { QuestionCard } from '../chat/message.tsx';
import { Disclosure } from '../controls/fold.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Empty, Loading, Notice } from '../controls/states.tsx';
import { money } from '../controls/wording.ts';
import { useCurrentProject, useRights } from '../project/current.ts';
import { Entry, Prompt } from '../steps/entry.tsx';
import { useRefusedKey } from '../steps/refused-key.tsx';
import { rowsOf, withQuestions } from '../steps/rows.ts';

const PAGE = 150;

/** `noted`: the transcript ends with a notice, which has told of any Stop. */
function Activity({ workspace, session, resend, noted }: Props & { noted: boolean }) {
  const { status, ending, failedPrompt, spentUsd, agent } = session;
  // The workspace's news says the rest.
  const lacksKey = useRefusedKey(workspace.project) && session.waitingFor;
  const waitingFor = lacksKey ? 'Waiting for a key that works.' : session.waitingFor;
  if (status !== 'idle') {
    return (
      <div className="typing">
        <span className="dots" aria-hidden>
          <i />
          <i />
          <i />
        </span>
        <small>{waitingFor ? <Sentence text={waitingFor} /> : `${agent} is working`}</small>
      </div>
    );
  }
  if (ending?.outcome === 'failed') {
    return (
      <Notice tone="bad">
        The turn failed. <Sentence text={ending.text} />{' '}
        {resend && failedPrompt && (
          <button className="link" onClick={() => resend(failedPrompt)}>
            Try again
          </button>
        )}
      </Notice>
    );
  }
  const facts = [
    ending && !noted && 'Stopped',
    spentUsd > 0 && `${money(spentUsd)} in this session`,
  ];
  return facts.some(Boolean) && <small>{facts.filter(Boolean).join(' · ')}</small>;
}

/** A permission's call stands before it and its outcome after it, so its card starts folded. */
function Settled({ question }: { question: Question }) {
  const card = <QuestionCard question={question} mayAct={false} />;
  if (question.purpose !== 'session_permission') return card;
  return (
    <Disclosure className="aside-note settled" summary="Permission was asked">
      {card}
    </Disclosure>
  );
}

interface Props {
  workspace: Workspace;
  session: Session;
  /** It may keep a connection open. Otherwise it asks again and again. */
  holds: boolean;
  /** The last prompt from this window, unless it was refused. */
  sent?: Sent;
  sending: boolean;
  /** Unset for someone who cannot write here. */
  resend?: (prompt: Sent) => void;
}

type Sent = Session['queued'][number];

/** A prompt is in neither the queue nor the transcript while it travels, and while its turn starts. */
function useOnItsWay({ session, sent, sending }: Props, entries: TranscriptEntry[]) {
  const prompts = entries.filter(({ kind }) => kind === 'prompt').length;
  const [then, setThen] = useState({ sent, prompts });
  if (then.sent !== sent) setThen({ sent, prompts });
  const arrived = prompts > then.prompts || session.queued.at(-1)?.text === sent?.text;
  return !arrived && (sending || session.status !== 'idle') ? sent : undefined;
}

export function Conversation(props: Props) {
  const { workspace, session, holds } = props;
  const { project, id, path } = workspace;
  const { mayManage } = useRights(useCurrentProject());
  const { items, state } = useStream<TranscriptEntry>(
    `/api/projects/${project}/workspaces/${encodeURIComponent(id)}/sessions/${session.id}/transcript?follow=${holds}`,
  );
  const all = useQuestions(project).data;
  const isWaiting = session.status === 'waiting';
  const { rows, open } = useMemo(() => {
    const own = all?.filter((question) => question.session === session.id) ?? [];
    const settled = own.filter(({ status }) => status !== 'open');
    // A spent budget is the whole project's question, and holds this session up too.
    const holding = all?.filter(({ purpose }) => isWaiting && /budget$/.test(purpose)) ?? [];
    return {
      rows: withQuestions(rowsOf(items, path ?? undefined), settled),
      open: [...own, ...holding].filter(({ status }) => status === 'open'),
    };
  }, [items, all, session.id, isWaiting, path]);
  const [shown, setShown] = useState(PAGE);
  const sending = useOnItsWay(props, items);
  // A turn whose key is refused puts its prompt back in the queue, though the transcript has it.
  const lastPrompt = items.findLast(({ kind }) => kind === 'prompt');
  const isBack =
    useRefusedKey(project) && isWaiting && session.queued[0]?.text === lastPrompt?.text;
  const queued = session.queued.slice(isBack ? 1 : 0);

  if (state === 'refused') return <Notice tone="bad">This transcript cannot be read.</Notice>;
  const quiet = rows.length === 0 && session.status === 'idle' && !session.ending && !sending;
  if (quiet && state === 'opening') return <Loading />;
  if (quiet) {
    return (
      <Empty icon={MessagesSquare} title="Nothing has been said yet">
        {props.resend && 'Say what to do. Drop a file or paste a screenshot to attach it.'}
      </Empty>
    );
  }
  return (
    <>
      {rows.length > shown && (
        <button className="earlier" onClick={() => setShown(shown + PAGE)}>
          Show earlier
        </button>
      )}
      {rows
        .slice(-shown)
        .map(({ key, ...row }) =>
          'entry' in row ? (
            <Entry key={key} {...row} typed />
          ) : (
            <Settled key={key} question={row.question} />
          ),
        )}
      {open.map((question) => (
        <QuestionCard key={question.id} question={question} mayAct={mayManage} />
      ))}
      {queued.map(({ text, attachments }, index) => (
        <Prompt key={index} text={text} files={attachments} note="Queued" />
      ))}
      {sending && <Prompt text={sending.text} files={sending.attachments} note="Sending…" />}
      {open.length === 0 && <Activity {...props} noted={items.at(-1)?.kind === 'notice'} />}
    </>
  );
}
