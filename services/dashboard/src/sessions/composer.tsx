import { ArrowUp, Paperclip, Square, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import type { Session, Workspace } from '../api/resources.ts';
import { enterSends } from '../chat/composer.tsx';
import { FileButton } from '../controls/file-button.tsx';
import { Failure } from '../controls/states.tsx';
import { Thumbnail } from '../steps/media.tsx';
import { type Attachments, pastedFiles } from './attachments.ts';
import type { Draft } from './draft.ts';
import { useFilePicker } from './file-picker.tsx';
import { QuickPrompts } from './quick-prompts.tsx';
import { Settings } from './settings.tsx';

function Files({ attachments: { paths, setPaths, copying } }: { attachments: Attachments }) {
  if (paths.length + copying.length === 0) return null;
  return (
    <ul className="row wrap attachments" aria-label="Attachments">
      {paths.map((path) => (
        <li key={path}>
          <Thumbnail path={path} />
          <span className="clip" title={path}>
            {path.split('/').at(-1)}
          </span>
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
  const { paths, setPaths, copying, add } = attachments;
  const field = useRef<HTMLTextAreaElement>(null);
  const mentions = useFilePicker(workspace, { field, text: draft.text, setText });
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

  const sendFirst = useEffectEvent(async () => {
    const first = await draft.takeHandedOver();
    if (first) await send(first.text, first.attachments).catch(() => giveBack([first]));
  });
  useEffect(() => {
    takeFocus(field.current);
    void sendFirst();
  }, []);

  return (
    <div className="composer">
      {children}
      <Failure error={attachments.error} />
      <QuickPrompts send={(words) => ready && deliver(words)} />
      <div className="composer-box session-box">
        {mentions.list}
        <Files attachments={attachments} />
        <div className="row">
          <FileButton
            className="icon"
            aria-label="Attach files"
            title="Attach files, or drop or paste them"
            onFiles={add}
          >
            <Paperclip size={16} />
          </FileButton>
          <textarea
            {...mentions.fieldProps}
            ref={field}
            aria-label="Prompt"
            placeholder={paths.length > 0 ? 'Say what to do with it' : 'Message, or @ for a file'}
            rows={1}
            value={draft.text}
            onChange={({ target }) => setText(target.value)}
            onPaste={(event) => add(pastedFiles(event))}
            onKeyDown={(event) => {
              if (mentions.onKeyDown(event) || !enterSends(event)) return;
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
