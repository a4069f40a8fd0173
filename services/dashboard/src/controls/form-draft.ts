import { useCallback } from 'react';
import { keep, readKept } from './kept.ts';

type Typed = Record<string, string>;

const takesText = (field: unknown): field is HTMLInputElement | HTMLTextAreaElement =>
  field instanceof HTMLTextAreaElement ||
  (field instanceof HTMLInputElement && ['text', 'number', 'email', 'url'].includes(field.type));

/** Keeps what is typed into a form's named, uncontrolled fields. With no `name` it keeps nothing. */
export function useFormDraft(name: string | undefined) {
  const key = name && `form.${name}`;
  const restoreInto = useCallback(
    (form: HTMLFormElement | null) => {
      for (const [field, text] of Object.entries((key && readKept<Typed>(key)) || {})) {
        const element = form?.elements.namedItem(field);
        if (takesText(element)) element.value = text;
      }
    },
    [key],
  );
  return {
    restoreInto,
    hasDraft: () => Boolean(key && readKept(key)),
    save: (field: EventTarget) => {
      if (key && takesText(field) && field.name)
        keep(key, { ...readKept<Typed>(key), [field.name]: field.value });
    },
    /** The form may be gone by then. It shows a failure itself. */
    forgetIfWritten: (write: Promise<unknown>) =>
      void write.then(
        () => key && keep(key, undefined),
        () => undefined,
      ),
  };
}
