import { MessagesSquare } from 'lucide-react';
import { Fragment, useRef, useState } from 'react';
import { useLocation } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { useMembers, useMessages, useQuestions } from '../api/reads.ts';
import type { TranscriptEntry } from '../api/resources.ts';
import { useAccount } from '../api/session.ts';
import { useStream } from '../api/use-stream.ts';
import { sendMessage } from '../api/writes.ts';
import { useEndInView } from '../controls/end-in-view.ts';
import { Empty, Loaded, Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { groupByReply } from '../steps/grouping.ts';
import { Composer } from './composer.tsx';
import { Looked } from './looked.tsx';
import { ChatMessage, continues, Sending, Typing } from './message.tsx';

const PAGE = 60;

/** A stream is of one project, so another project gets a new component. */
export const ChatTab = () => <Chat key={useCurrentProject().id} />;

function Chat() {
  const project = useCurrentProject();
  const { id } = project;
  const { mayAct } = useRights(project);
  const messages = useMessages(id);
  const questions = new Map(useQuestions(id).data?.map((question) => [question.id, question]));
  const me = useAccount();
  const others = useMembers(id).data?.items.filter(({ account }) => account !== me.id);
  const names = new Map(
    others?.map(({ account, name, email }) => [account, name ?? email ?? account]),
  );
  const [shown, setShown] = useState(PAGE);
  const scroller = useRef<HTMLDivElement>(null);
  useEndInView(scroller);
  // What Bloom warned of as it started the project.
  const warning: unknown = useLocation().state;
  const known = messages.data ?? [];
  // Results can be whole files, so each is fetched only when it is opened.
  const transcript = `/api/projects/${id}/transcript`;
  const looks = groupByReply(
    known,
    useStream<TranscriptEntry>(`${transcript}?results=false`).items,
  );

  const say = useWrite(({ text }: { text: string; after: number }) => sendMessage(id, text));
  const sending = say.isPending ? say.variables : null;
  const arrived = sending && known.slice(sending.after).some(({ text }) => text === sending.text);
  // An open question stays in reach however much has been said since.
  const recent = known.filter(
    ({ question }, index) =>
      index >= known.length - shown || questions.get(question ?? '')?.status === 'open',
  );

  return (
    <>
      <div ref={scroller} className="page" tabIndex={0}>
        <div className="column narrow conversation-log" role="log" aria-label="Conversation">
          {typeof warning === 'string' && warning && <Notice tone="warn">{warning}</Notice>}
          {recent.length < known.length && (
            <button className="earlier" onClick={() => setShown(shown + PAGE)}>
              Show earlier messages
            </button>
          )}
          <Loaded query={messages}>
            {() =>
              recent.map((message, index) => (
                <Fragment key={message.id}>
                  <Looked url={transcript} entries={looks.get(message.id)} />
                  <ChatMessage
                    message={message}
                    question={questions.get(message.question ?? '')}
                    writer={names.get(message.by ?? '')}
                    continued={!looks.has(message.id) && continues(message, recent[index - 1])}
                    mayAct={mayAct}
                  />
                </Fragment>
              ))
            }
          </Loaded>
          {messages.data?.length === 0 && !sending && (
            <Empty icon={MessagesSquare} title="Nothing has been said yet">
              Ask how the work is going, or say what should change.
            </Empty>
          )}
          {messages.data && (
            <Looked url={transcript} entries={looks.get(null)} live={project.composing !== null} />
          )}
          {sending && !arrived && <Sending text={sending.text} />}
          {project.composing && <Typing doing={project.composing} />}
        </div>
      </div>
      {mayAct ? (
        <Composer
          project={id}
          busy={say.isPending}
          error={say.error}
          send={(text) => {
            scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
            return say.mutateAsync({ text, after: known.length });
          }}
        />
      ) : (
        <p className="composer muted">You are a viewer: you can read, but not write.</p>
      )}
    </>
  );
}
