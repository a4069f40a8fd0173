// The kinds of setting, each with its control.
import type { ReactNode } from 'react';
import { Field, Options } from '../controls/form.tsx';
import type { Setting } from './edits.ts';

export interface ControlProps {
  name: string;
  text: string;
  onChange: (text: string) => void;
}

export interface SettingField extends Setting {
  label: string;
  /** What is in force, for someone who only reads it. */
  shown: ReactNode;
  /** It takes a whole row of its card. */
  wide?: boolean;
  control: (props: ControlProps) => ReactNode;
}

interface Described<T> {
  path: string[];
  label: string;
  value: T;
  hint?: ReactNode;
}

const bound = ({ name, text, onChange }: ControlProps) => ({
  name,
  value: text,
  onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
});

/** A `whole` number starts at 1. Any other is an amount from 0. */
export const numberField = ({
  hint,
  whole,
  ...field
}: Described<number> & { whole?: boolean }): SettingField => ({
  ...field,
  text: String(field.value),
  shown: field.value.toLocaleString('en'),
  read: Number,
  control: (props) => (
    <Field label={field.label} hint={hint}>
      <input
        type="number"
        required
        min={whole ? 1 : 0}
        step={whole ? 1 : 'any'}
        {...bound(props)}
      />
    </Field>
  ),
});

/** The choice `''` unsets it. */
export function choiceField({
  hint,
  labels,
  ...field
}: Described<string | boolean | undefined> & { labels: Record<string, string> }): SettingField {
  const text = String(field.value ?? '');
  const shown = labels[text] ?? text;
  return {
    ...field,
    text,
    shown,
    read: (chosen) => chosen || null,
    control: (props) => (
      <Field label={field.label} hint={hint}>
        <select {...bound(props)}>
          <Options labels={{ ...labels, [text]: shown }} />
        </select>
      </Field>
    ),
  };
}

export function textField({
  hint,
  placeholder,
  ...field
}: Described<string | undefined> & { placeholder?: string }): SettingField {
  const text = field.value ?? '';
  return {
    ...field,
    text,
    shown: text ? <code className="as-typed">{text}</code> : 'None',
    wide: true,
    read: (typed) => typed,
    control: (props) => (
      <Field label={field.label} hint={hint}>
        <textarea
          className="mono"
          rows={1}
          placeholder={placeholder}
          spellCheck={false}
          autoCapitalize="none"
          {...bound(props)}
        />
      </Field>
    ),
  };
}

/** One entry a line. `separator` says what else may part two. */
export const listField = ({
  value,
  separator = /\n/,
  ...field
}: Described<string[] | undefined> & { separator?: RegExp }): SettingField => ({
  ...textField({ ...field, value: value?.join('\n') }),
  value,
  read: (text) => [...new Set(text.split(separator).flatMap((entry) => entry.trim() || []))],
});
