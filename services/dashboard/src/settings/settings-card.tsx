import { type ReactNode, useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { SettingsChange } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { Field, type Fields, Form } from '../controls/form.tsx';
import { useCurrentProject } from '../project/current.ts';

interface Props {
  title: string;
  about?: ReactNode;
  /** Only this card's settings, so that saving it leaves the others as they are. */
  read: (field: Fields) => SettingsChange;
  children: ReactNode;
}

export function useSettingsChange() {
  const { id } = useCurrentProject();
  return useWrite((body: SettingsChange) =>
    result(api.PATCH('/api/projects/{id}/settings', { ...at({ id }), body })),
  );
}

export function SettingsCard({ title, about, read, children }: Props) {
  const save = useSettingsChange();
  return (
    <Card title={title} about={about}>
      <Form write={save} read={read} submit="Save" then="confirm">
        <div className="fields">{children}</div>
      </Form>
    </Card>
  );
}

interface NumberProps {
  label: string;
  name: string;
  value: number;
  hint?: string;
  /** From 1, in steps of 1. Otherwise any amount from 0. */
  whole?: boolean;
}

/** It follows `value` until someone types in it, so a change made elsewhere is not saved away. */
export function NumberField({ label, name, value, hint, whole }: NumberProps) {
  const [typed, setTyped] = useState<{ over: number; text: string } | null>(null);
  return (
    <Field label={label} hint={hint}>
      <input
        type="number"
        name={name}
        required
        min={whole ? 1 : 0}
        step={whole ? 1 : 'any'}
        value={typed?.over === value ? typed.text : value}
        onChange={({ target }) => setTyped({ over: value, text: target.value })}
      />
    </Field>
  );
}
