import { lazy, Suspense, useEffect, useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import { Outlet, useParams } from 'react-router';
import { useLive } from '../api/live.ts';
import { Dialog } from '../controls/dialog.tsx';
import { NewWorkspace } from '../workspaces/new-workspace.tsx';
import { NewProject } from './new-project.tsx';
import { Sidebar } from './sidebar.tsx';
import { ShellActions } from './top-bar.tsx';

const Palette = lazy(() => import('./palette.tsx'));

export function Shell() {
  const [held, setHeld] = useState(false);
  const connected = useLive(held);
  const { id } = useParams();
  const [open, setOpen] = useState<'menu' | 'search' | 'new' | 'workspace' | null>(null);
  const close = () => setOpen(null);
  const actions = useMemo(
    () => ({
      openMenu: () => setOpen('menu'),
      newProject: () => setOpen('new'),
      holdLive: (hold: boolean) => flushSync(() => setHeld(hold)),
    }),
    [],
  );

  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen((now) => now ?? 'search');
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);

  return (
    <ShellActions value={actions}>
      <div className="shell">
        <a className="skip" href="#main">
          Skip to the content
        </a>
        <Sidebar onOpen={setOpen} />
        <main id="main" tabIndex={-1}>
          <div role="status">
            {!connected && <p className="offline">Bloom is not answering. Reconnecting…</p>}
          </div>
          <Outlet />
        </main>
      </div>
      {open === 'menu' && (
        <Dialog title="Bloom" shape="drawer" onClose={close}>
          <Sidebar onOpen={setOpen} />
        </Dialog>
      )}
      <Suspense>{open === 'search' && <Palette onOpen={setOpen} />}</Suspense>
      {open === 'new' && <NewProject onClose={close} />}
      {open === 'workspace' && <NewWorkspace project={id} onClose={close} />}
    </ShellActions>
  );
}
