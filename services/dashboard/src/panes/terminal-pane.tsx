import '@xterm/xterm/css/xterm.css';
import { useCallback, useEffect, useState } from 'react';
import { useIsVisible } from '../api/use-stream.ts';
import { Failure, Notice } from '../controls/states.tsx';
import type { PaneProps } from './kinds.ts';
import { connectShell } from './shell.ts';
import { WAY_OUT } from './way-out.ts';

/** What a phone's keyboard lacks. */
const KEYS = { Esc: '\x1b', Tab: '\t', 'Ctrl-C': '\x03', Up: '\x1b[A', Down: '\x1b[B' };

export default function TerminalPane({ workspace: { project, id }, pane, holds }: PaneProps) {
  const [shell, setShell] = useState<ReturnType<typeof connectShell>>();
  const [exitCode, onExit] = useState<number | null>(null);
  const [error, onError] = useState<Error | null>(null);
  const visible = useIsVisible();

  const connect = useCallback(
    (box: HTMLDivElement) => {
      const path = { id: project, workspace: id, pane: pane.id };
      const connected = connectShell(box, path, { onExit, onError });
      // An agent may open a pane while its owner is typing in another.
      if (!document.activeElement?.matches('textarea, input')) connected.focus();
      setShell(connected);
      return () => connected.close();
    },
    [project, id, pane.id],
  );
  useEffect(() => (visible ? shell?.follow(holds) : undefined), [shell, holds, visible]);

  return (
    <>
      <Failure error={error} />
      {exitCode !== null && (
        <Notice>
          The shell ended with code {exitCode}.{' '}
          <button className="link" onClick={shell?.restart}>
            Start another
          </button>
        </Notice>
      )}
      <div className="terminal-frame">
        <div ref={connect} className="terminal-screen" />
        <small className="way-out">{WAY_OUT}</small>
      </div>
      <div className="touch-keys">
        {Object.entries(KEYS).map(([name, data]) => (
          <button
            key={name}
            onPointerDown={(event) => event.preventDefault()}
            onClick={() => shell?.type(data)}
          >
            {name}
          </button>
        ))}
      </div>
    </>
  );
}
