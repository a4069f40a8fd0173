import { ArrowUp } from 'lucide-react';
import type { KeyboardEvent } from 'react';
import { useKept } from '../controls/kept.ts';
import { Failure } from '../controls/states.tsx';

/** Enter sends, but not on a touch keyboard, which has no Shift-Enter, nor while an IME composes. */
export function enterSends(event: KeyboardEvent): boolean {
  // Safari has ended the composition by then, and only the key's code tells.
  const composing = event.nativeEvent.isComposing || event.keyCode === 229;
  if (event.key !== 'Enter' || event.shiftKey || composing) return false;
  return event.metaKey || event.ctrlKey || !matchMedia('(pointer: coarse)').matches;
}

export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (!enterSends(event)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

interface Props {
  project: string;
  busy: boolean;
  error: Error | null;
  send: (text: string) => Promise<unknown>;
}

export function Composer({ project, busy, error, send }: Props) {
  const [draft, setDraft] = useKept(`message.${project}`, '');
  const text = draft.trim();

  return (
    <form
      className="composer"
      onSubmit={(event) => {
        event.preventDefault();
        if (!text || busy) return;
        setDraft('');
        // A message that was not taken goes back into the box.
        send(text).catch(() => setDraft((since) => [text, since].filter(Boolean).join('\n\n')));
      }}
    >
      <Failure error={error} />
      <div className="composer-box">
        <textarea
          aria-label="Message"
          placeholder="Message the Product Owner"
          rows={1}
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
          onKeyDown={submitOnEnter}
        />
        <button className="primary icon" aria-label="Send" disabled={!text || busy}>
          <ArrowUp size={18} />
        </button>
      </div>
    </form>
  );
}
