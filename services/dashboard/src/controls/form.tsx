import type { UseMutationResult } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import { cloneElement, type ReactElement, type ReactNode, useId, useRef, useState } from 'react';
import { useFormDraft } from './form-draft.ts';
import { inWordsOf } from './form-faults.ts';
import { Failure } from './states.tsx';

/** A form's fields by name, without the spaces that pasting brings. */
export type Fields = (name: string) => string;

interface Props<Input, Result> {
  write: UseMutationResult<Result, Error, Input>;
  read: (field: Fields) => Input;
  submit: string;
  /** Once written, either the form is emptied or it says that it was saved. */
  then?: 'clear' | 'confirm';
  /** Names what is typed here, to keep it until it is written. Leave it out where that is a secret. */
  draft?: string;
  danger?: boolean;
  disabled?: boolean;
  /** Other buttons, beside the one that submits. */
  actions?: ReactNode;
  children: ReactNode;
}

/** A form that keeps what was typed if its write fails, and says why. */
export function Form<Input, Result>(props: Props<Input, Result>) {
  const { write, read, submit, then, danger, disabled, actions, children } = props;
  // On a page of many forms, only the one with something to save calls for attention.
  const { restoreInto, save, hasDraft, forgetIfWritten } = useFormDraft(props.draft);
  const [edited, setEdited] = useState(hasDraft);
  const resting = then === 'confirm' && (disabled ?? (!edited || write.isSuccess));
  // The second click of two comes before the page has been drawn with `isPending`.
  const isWriting = useRef(false);
  const [reworded, setReworded] = useState<Error>();
  return (
    <form
      ref={restoreInto}
      className="stack"
      onChange={({ target }) => {
        save(target);
        setEdited(true);
        if (write.isSuccess && then === 'confirm') write.reset();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (disabled || write.isPending || isWriting.current) return;
        const form = event.currentTarget;
        const data = new FormData(form);
        const input = read((name) => {
          const value = data.get(name);
          return typeof value === 'string' ? value.trim() : '';
        });
        isWriting.current = true;
        const written = write.mutateAsync(input, {
          onSuccess: () => then === 'clear' && form.reset(),
          onError: (error) => setReworded(inWordsOf(form, error)),
        });
        forgetIfWritten(written.finally(() => (isWriting.current = false)));
      }}
    >
      {children}
      <Failure error={reworded && reworded.cause === write.error ? reworded : write.error} />
      <div className="row end">
        <span role="status" className="saved">
          {write.isSuccess && then === 'confirm' && (
            <>
              <Check size={14} /> Saved
            </>
          )}
        </span>
        {actions}
        <button
          className={danger ? 'danger' : resting ? undefined : 'primary'}
          disabled={disabled}
          aria-busy={write.isPending}
        >
          {submit}
        </button>
      </div>
    </form>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** It follows `value` when that changes, so a change made elsewhere is not saved away. */
export function Choice(props: {
  label: string;
  name: string;
  value: string;
  labels: Record<string, string>;
}) {
  return (
    <Field label={props.label}>
      <select key={props.value} name={props.name} defaultValue={props.value}>
        <Options labels={props.labels} />
      </select>
    </Field>
  );
}

export const Options = ({ labels }: { labels: Record<string, string> }) =>
  Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

interface SwitchProps<T extends string> {
  label: string;
  labels: Record<T, ReactNode>;
  value: T;
  onChange: (value: T) => void;
}

/** One of a few views. */
export function Switch<T extends string>({ label, labels, value, onChange }: SwitchProps<T>) {
  return (
    <div className="switch" role="group" aria-label={label}>
      {(Object.keys(labels) as T[]).map((key) => (
        <button key={key} type="button" aria-pressed={key === value} onClick={() => onChange(key)}>
          {labels[key]}
        </button>
      ))}
    </div>
  );
}
