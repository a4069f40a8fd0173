import { MessagesSquare } from 'lucide-react';
import { useRef, useState } from 'react';
import { useLocation } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { useMembers, useMessages, useQuestions } from '../api/reads.ts';
import { useAccount } from '../api/session.ts';
import { useEndInView } from '../controls/end-in-view.ts';
import { Empty, Loaded, Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { Composer } from './composer.tsx';
import { ChatMessage, continues, Sending, Typing } from './message.tsx';

const PAGE = 60;

export function ChatTab() {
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

  const say = useWrite(({ text }: { text: string; after: number }) =>
    result(api.POST('/api/projects/{id}/messages', { ...at({ id }), body: { text } })),
  );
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
                <ChatMessage
                  key={message.id}
                  message={message}
                  question={questions.get(message.question ?? '')}
                  writer={names.get(message.by ?? '')}
                  continued={continues(message, recent[index - 1])}
                  mayAct={mayAct}
                />
              ))
            }
          </Loaded>
          {messages.data?.length === 0 && !sending && (
            <Empty icon={MessagesSquare} title="Nothing has been said yet">
              Ask how the work is going, or say what should change.
            </Empty>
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
