import { ArrowLeft, ArrowRight, Globe, RotateCw } from 'lucide-react';
import { useEffect, useState } from 'react';
import { api, at, result } from '../api/client.ts';
import { inOrder } from '../api/in-order.ts';
import type { BrowserAction, Media } from '../api/resources.ts';
import { useIsVisible } from '../api/use-stream.ts';
import { changeLayout } from '../api/workspaces.ts';
import { Empty, Failure, Loading } from '../controls/states.tsx';
import { addressOf, joined } from './browsing.ts';
import type { PaneProps } from './kinds.ts';
import { PagePicture } from './page-picture.tsx';
import { watch } from './watch.ts';

const BROWSER = '/api/projects/{id}/workspaces/{workspace}/browsers/{pane}';
const MOVES = [
  { action: 'back', label: 'Back', icon: ArrowLeft },
  { action: 'forward', label: 'Forward', icon: ArrowRight },
  { action: 'reload', label: 'Reload', icon: RotateCw },
] as const;

interface View {
  url: string;
  title: string;
  picture: Media | null;
  closedHosts: string[];
}

function useView({ workspace: { project, id }, pane, holds }: PaneProps) {
  const [view, setView] = useState<View>();
  const [error, setError] = useState<Error | null>(null);
  const visible = useIsVisible();
  useEffect(() => {
    if (!visible) return;
    const stop = new AbortController();
    const { signal } = stop;
    const path = { id: project, workspace: id, pane: pane.id };
    let seen: string | undefined;
    async function look(waitSeconds: number) {
      const query = { seen, waitSeconds };
      const now = await result(api.GET(BROWSER, { params: { path, query }, signal }));
      seen = now.version;
      setView((old) => ({ ...now, picture: now.picture ?? old?.picture ?? null }));
      return now.picture !== null;
    }
    void watch({ holds, signal }, look, setError);
    return () => stop.abort();
  }, [project, id, pane.id, holds, visible]);
  return { view, error };
}

export function BrowserPane(props: PaneProps) {
  const { workspace, pane } = props;
  const { view, error } = useView(props);
  const [refusal, setRefusal] = useState<Error | null>(null);
  const [typed, setTyped] = useState<string>();
  const [going, setGoing] = useState(false);
  const [act] = useState(() => {
    const here = at({ id: workspace.project, workspace: workspace.id, pane: pane.id });
    async function send(body: BrowserAction) {
      await result(api.POST(`${BROWSER}/actions`, { ...here, body }));
      // So that it opens there again after a restart. The rest of an address may be a secret.
      if (body.action === 'go') {
        const { origin, pathname } = new URL(body.url);
        await changeLayout(workspace, { action: 'visit', pane: pane.id, url: origin + pathname });
      }
    }
    return inOrder(send, joined, (failure) => {
      setRefusal(failure);
      setGoing(false);
    });
  });
  const url = view && view.url !== 'about:blank' ? view.url : '';

  return (
    <>
      <form
        className="address-bar"
        onSubmit={(event) => {
          event.preventDefault();
          setGoing(true);
          act({ action: 'go', url: addressOf(typed ?? url) });
        }}
      >
        {MOVES.map(({ action, label, icon: Icon }) => (
          <button
            key={action}
            type="button"
            className="icon"
            aria-label={label}
            disabled={!url}
            onClick={() => act({ action })}
          >
            <Icon size={15} />
          </button>
        ))}
        <input
          className="grow"
          aria-label="Address"
          placeholder="localhost:3000"
          inputMode="url"
          autoCapitalize="none"
          spellCheck={false}
          required
          value={typed ?? url}
          onChange={({ target }) => setTyped(target.value)}
          onFocus={({ target }) => target.select()}
          onBlur={({ relatedTarget, target }) =>
            target.form?.contains(relatedTarget) || setTyped(undefined)
          }
        />
        <button aria-busy={going}>Go</button>
      </form>
      <Failure error={refusal ?? error} />
      {view?.closedHosts.length ? (
        <small role="status">
          Bloom’s sandbox refused {view.closedHosts.join(', ')}. The repo’s{' '}
          <code>grants.network</code> can open a host.
        </small>
      ) : null}
      {!view && !error && <Loading />}
      {view &&
        (url && view.picture ? (
          <PagePicture picture={view.picture} title={view.title || url} act={act} />
        ) : (
          <Empty icon={Globe} title="No page is open">
            This browser is in the workspace’s network, so a terminal’s server is at localhost.
          </Empty>
        ))}
    </>
  );
}
