import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { Field, Form } from './form.tsx';

interface Props {
  title: string;
  onClose: () => void;
  /** A drawer fills the height at the right. */
  shape?: 'box' | 'drawer';
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser traps the focus, and gives it back. */
export function Dialog({ title, onClose, shape = 'box', children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('[data-first]')?.focus();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className={shape}
      aria-labelledby={heading}
      onCancel={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onClose();
      }}
      // A stray click must not throw away what was typed into a box.
      onMouseDown={({ target }) => shape === 'drawer' && target === ref.current && onClose()}
    >
      <header>
        <h2 id={heading}>{title}</h2>
        <button type="button" className="icon" aria-label="Close" onClick={onClose}>
          <X size={18} />
        </button>
      </header>
      <div className="dialog-body">{children}</div>
    </dialog>
  );
}

interface Confirming {
  label: string;
  title: string;
  /** What has to be typed, where there is no way back. */
  typed?: string;
  act: () => Promise<unknown>;
  onDone?: () => unknown;
  children: ReactNode;
}

/** A button that says what it will do, and asks first. */
export function ConfirmButton({ label, title, typed, act, onDone, children }: Confirming) {
  const [asking, setAsking] = useState(false);
  const [text, setText] = useState('');
  const write = useWrite(act, () => {
    setAsking(false);
    return onDone?.();
  });
  return (
    <>
      <button type="button" className="danger" onClick={() => setAsking(true)}>
        {label}
      </button>
      {asking && (
        <Dialog title={title} onClose={() => setAsking(false)}>
          <Form
            write={write}
            read={() => undefined}
            submit={label}
            danger
            disabled={typed !== undefined && text.trim() !== typed}
          >
            <p>{children}</p>
            {typed !== undefined && (
              <Field label={`Type ${typed} to confirm`}>
                <input data-first value={text} onChange={({ target }) => setText(target.value)} />
              </Field>
            )}
          </Form>
        </Dialog>
      )}
    </>
  );
}
