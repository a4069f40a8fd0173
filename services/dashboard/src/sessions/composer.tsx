import { ArrowUp, Paperclip, Square, X } from 'lucide-react';
import { type ClipboardEvent, type ReactNode, useRef } from 'react';
import type { Session, Workspace } from '../api/resources.ts';
import { enterSends } from '../chat/composer.tsx';
import { Failure } from '../controls/states.tsx';
import type { Attachments } from './attachments.ts';
import type { Draft } from './draft.ts';
import { QuickPrompts } from './quick-prompts.tsx';
import { Settings } from './settings.tsx';

function Files({ attachments: { paths, setPaths, copying } }: { attachments: Attachments }) {
  if (paths.length + copying.length === 0) return null;
  return (
    <ul className="row wrap attachments" aria-label="Attachments">
      {paths.map((path) => (
        <li key={path}>
          <Paperclip size={12} /> <span className="clip">{path}</span>
          <button
            className="icon"
            aria-label={`Remove ${path}`}
            onClick={() => setPaths(paths.filter((other) => other !== path))}
          >
            <X size={13} />
          </button>
        </li>
      ))}
      {copying.map(({ name }, index) => (
        <li key={index}>
          <span className="clip">Copying {name}…</span>
        </li>
      ))}
    </ul>
  );
}

/** Not from someone who is typing or moving along the tabs, and not where it raises a keyboard. */
function takeFocus(field: HTMLTextAreaElement | null) {
  const taken = document.activeElement?.matches('textarea, input, .pane-tab :focus-visible');
  if (!taken && !matchMedia('(pointer: coarse)').matches) field?.focus({ preventScroll: true });
}

interface Props {
  workspace: Workspace;
  session: Session;
  draft: Draft;
  busy: boolean;
  send: (text: string, attachments: string[]) => Promise<unknown>;
  stop?: () => void;
  /** Shown above the box. */
  children: ReactNode;
}

export function Composer({ workspace, session, draft, busy, send, stop, children }: Props) {
  const { attachments, setText, giveBack } = draft;
  const picker = useRef<HTMLInputElement>(null);
  const { paths, setPaths, copying, add } = attachments;
  const text = draft.text.trim();
  const ready = !busy && copying.length === 0;

  /** The files go with it. If it is refused, they come back with whatever was `typed`. */
  function deliver(words: string, typed = '') {
    setPaths([]);
    send(words, paths).catch(() => giveBack([{ text: typed, attachments: paths }]));
  }

  function submit() {
    if (!text || !ready) return;
    setText('');
    deliver(text, text);
  }

  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    // A spreadsheet offers a picture of its cells beside their text.
    if (files.length === 0 || (types.includes('text/html') && types.includes('text/plain'))) return;
    event.preventDefault();
    add(files);
  }

  return (
    <div className="composer">
      {children}
      <Failure error={attachments.error} />
      <QuickPrompts send={(words) => ready && deliver(words)} />
      <div className="composer-box session-box">
        <Files attachments={attachments} />
        <div className="row">
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              add(target.files);
              target.value = '';
            }}
          />
          <button
            className="icon"
            aria-label="Attach files"
            title="Attach files, or drop or paste them"
            onClick={() => picker.current?.click()}
          >
            <Paperclip size={16} />
          </button>
          <textarea
            ref={takeFocus}
            aria-label="Prompt"
            placeholder={paths.length > 0 ? 'Say what to do with it' : `Message ${session.agent}`}
            rows={1}
            value={draft.text}
            onChange={({ target }) => setText(target.value)}
            onPaste={onPaste}
            onKeyDown={(event) => {
              if (!enterSends(event)) return;
              event.preventDefault();
              submit();
            }}
          />
          {stop && (
            <button aria-keyshortcuts="Control+. Meta+." title="Ctrl-. or ⌘-." onClick={stop}>
              <Square size={11} fill="currentColor" /> <span className="wide-label">Stop</span>
            </button>
          )}
          <button
            className="primary icon"
            aria-label="Send"
            disabled={!text || !ready}
            onClick={submit}
          >
            <ArrowUp size={18} />
          </button>
        </div>
      </div>
      <Settings workspace={workspace} session={session} />
    </div>
  );
}
