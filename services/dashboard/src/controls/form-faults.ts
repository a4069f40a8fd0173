import { ApiError } from '../api/client.ts';

/** The label of the control that holds a field: `repos.0.url` may be named `repos` or `url` too. */
function labelOf(form: HTMLFormElement, field: string): string | undefined {
  const parts = field.split('.');
  const enclosing = parts.map((_, less) => parts.slice(0, parts.length - less).join('.'));
  for (const name of [...enclosing, ...parts.slice(-1)]) {
    const control = form.elements.namedItem(name);
    if (control instanceof HTMLFieldSetElement) return control.querySelector('legend')?.textContent;
    if (control instanceof HTMLElement)
      return control.ariaLabel ?? (control as HTMLInputElement).labels?.[0]?.textContent;
  }
}

/** A refusal that names each field as the form labels it, and never by its place in the request. */
export function inWordsOf(form: HTMLFormElement, error: Error): Error {
  if (!(error instanceof ApiError) || error.faults.length === 0) return error;
  const sentences = error.faults.map(({ field, message }) =>
    [labelOf(form, field), message.replace(/\.?$/, '.')].filter(Boolean).join(': '),
  );
  return new Error(sentences.join(' '), { cause: error });
}
