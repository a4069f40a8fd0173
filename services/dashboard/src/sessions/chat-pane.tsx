import { type DragEvent, useEffect, useRef, useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Session, Workspace } from '../api/resources.ts';
import { pathOf } from '../api/workspaces.ts';
import { useEndInView } from '../controls/end-in-view.ts';
import { Failure } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { MediaOf } from '../steps/media.tsx';
import { isOpen } from '../workspaces/standing.ts';
import { Composer } from './composer.tsx';
import { Conversation } from './conversation.tsx';
import { useDraft } from './draft.ts';

const SESSION = '/api/projects/{id}/workspaces/{workspace}/sessions/{session}';

/** Cmd/Ctrl-. works from anywhere on the page but another session's chat. */
function useStopKey(session: string, enabled: boolean, stop: () => void) {
  useEffect(() => {
    if (!enabled) return;
    function onKey(event: KeyboardEvent) {
      if (event.key !== '.' || !(event.metaKey || event.ctrlKey)) return;
      const focused = document.activeElement?.closest<HTMLElement>('[data-session]');
      if (focused && focused.dataset.session !== session) return;
      event.preventDefault();
      stop();
    }
    addEventListener('keydown', onKey, true);
    return () => removeEventListener('keydown', onKey, true);
  }, [session, enabled, stop]);
}

export function ChatPane(props: { workspace: Workspace; session: Session; holds: boolean }) {
  const { workspace, session } = props;
  const { mayManage } = useRights(useCurrentProject());
  const mayWrite = mayManage && isOpen(workspace);
  const scroller = useRef<HTMLDivElement>(null);
  useEndInView(scroller);
  const draft = useDraft(workspace, session.id);
  const [dragging, setDragging] = useState(false);

  const here = at({ ...pathOf(workspace), session: session.id });
  const send = useWrite((body: { text: string; attachments: string[] }) =>
    result(api.POST(`${SESSION}/prompts`, { ...here, body })),
  );
  const stop = useWrite(async () => {
    const { queued } = await result(api.POST(`${SESSION}/stop`, { ...here, body: {} }));
    draft.giveBack(queued);
  });
  // A session also waits for a choice after its turn is over, when there is nothing to stop.
  const underWay = session.status !== 'idle' && workspace.status !== 'ready';
  useStopKey(session.id, mayWrite && underWay, stop.mutate);

  function onDrag(event: DragEvent) {
    if (!mayWrite || !event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setDragging(event.type === 'dragover');
    if (event.type === 'drop') draft.attachments.add(event.dataTransfer.files);
  }

  return (
    <div
      className={dragging ? 'chat-pane dropping' : 'chat-pane'}
      data-session={session.id}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      <MediaOf workspace={workspace}>
        <div ref={scroller} className="page" tabIndex={0}>
          <div className="column narrow session-log" role="log" aria-label="Transcript">
            {session.simulated && <p className="aside-note">Simulated: it writes no real code.</p>}
            <Conversation
              {...props}
              sent={send.isError ? undefined : send.variables}
              sending={send.isPending}
              resend={mayWrite ? (prompt) => send.isPending || send.mutate(prompt) : undefined}
            />
          </div>
        </div>
        {mayWrite && (
          <Composer
            workspace={workspace}
            session={session}
            draft={draft}
            busy={send.isPending}
            stop={underWay ? () => stop.mutate() : undefined}
            send={(text, files) => {
              scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
              return send.mutateAsync({ text, attachments: files });
            }}
          >
            <Failure error={send.error ?? stop.error} />
          </Composer>
        )}
      </MediaOf>
      {!mayManage && <p className="composer muted">Only the project’s owner can write here.</p>}
    </div>
  );
}
