import { MessagesSquare } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useQuestions } from '../api/reads.ts';
import type { Session, TranscriptEntry, Workspace } from '../api/resources.ts';
import { useStream } from '../api/use-stream.ts';
import { QuestionCard } from '../chat/message.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Empty, Loading, Notice } from '../controls/states.tsx';
import { money } from '../controls/wording.ts';
import { useCurrentProject, useRights } from '../project/current.ts';
import { Entry, Prompt } from './entry.tsx';
import { rowsOf } from './rows.ts';

const PAGE = 150;

/** `noted`: the transcript ends with a notice, which has told of any Stop. */
function Activity({ session, noted }: { session: Session; noted: boolean }) {
  const { status, waitingFor, ending, spentUsd, agent } = session;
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
        The turn failed. <Sentence text={ending.text} />
      </Notice>
    );
  }
  const facts = [
    ending && !noted && 'Stopped',
    spentUsd > 0 && `${money(spentUsd)} in this session`,
  ];
  return facts.some(Boolean) && <small>{facts.filter(Boolean).join(' · ')}</small>;
}

interface Props {
  workspace: Workspace;
  session: Session;
  /** It may keep a connection open. Otherwise it asks again and again. */
  holds: boolean;
  /** The last prompt from this window, unless it was refused. */
  sent?: Sent;
  sending: boolean;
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
  const { rows, open } = useMemo(() => {
    const own = all?.filter((question) => question.session === session.id) ?? [];
    const settled = own.filter(({ status }) => status !== 'open');
    return { rows: rowsOf(items, settled), open: own.filter(({ status }) => status === 'open') };
  }, [items, all, session.id]);
  const [shown, setShown] = useState(PAGE);
  const sending = useOnItsWay(props, items);

  if (state === 'refused') return <Notice tone="bad">This transcript cannot be read.</Notice>;
  const quiet = rows.length === 0 && session.status === 'idle' && !session.ending && !sending;
  if (quiet && state === 'opening') return <Loading />;
  if (quiet) {
    return (
      <Empty icon={MessagesSquare} title="Nothing has been said yet">
        Say what to do. Drop a file or paste a screenshot to attach it.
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
            <Entry key={key} {...row} project={project} workspace={id} folder={path} />
          ) : (
            <QuestionCard key={key} question={row.question} mayAct={false} />
          ),
        )}
      {open.map((question) => (
        <QuestionCard key={question.id} question={question} mayAct={mayManage} />
      ))}
      {session.queued.map(({ text, attachments }, index) => (
        <Prompt key={index} text={text} files={attachments} note="Queued" />
      ))}
      {sending && <Prompt text={sending.text} files={sending.attachments} note="Sending…" />}
      {open.length === 0 && <Activity session={session} noted={items.at(-1)?.kind === 'notice'} />}
    </>
  );
}
